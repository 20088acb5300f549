import type {
  AgentChatStatus,
  AgentInput,
  AgentKind,
  ApprovalDecision,
  ApprovalRequest,
  ChatOptions,
  SessionID,
} from '../model/index.ts';
import type { EventStream } from './event-queue.ts';

/** A conversation with an agent. Methods that can fail reject with an `AgentError`. */
export interface AgentChatSession {
  readonly id: SessionID;
  readonly kind: AgentKind;
  readonly status: AgentChatStatus;
  /** Every event exactly once, for one reader. It ends when the session does. */
  readonly transcript: EventStream;

  /** Resolves when the agent is ready for a prompt. */
  start(): Promise<void>;
  /** Sends one prompt, made of the given parts. */
  send(...input: AgentInput[]): Promise<void>;
  /** Stops the open turn or, when there is none, the background tasks. */
  interrupt(): Promise<void>;
  /** Answering a request that is no longer pending does nothing. */
  approve(request: ApprovalRequest, decision: ApprovalDecision): Promise<void>;
  /** Sends a prompt for the agent to read during its open turn, if it gets the chance. */
  steer(...input: AgentInput[]): Promise<void>;
  stopTask(id: string): Promise<void>;
  configure(options: ChatOptions): Promise<void>;
  terminate(): Promise<void>;
}
