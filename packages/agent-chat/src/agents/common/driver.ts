import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatHead,
  ChatOptions,
} from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import type { Output } from './output.ts';

export interface DriverHost extends Output {
  /** As the driver's own events have made it. */
  head(): ChatHead;
}

/** Speaks one agent's protocol. It is given each line, and is asked for nothing before `start` has resolved. */
export interface Driver {
  readonly lines: LineListener;
  /** Hears the process's log, line by line. */
  stderrLine?(line: string): void;
  /** Resolves to the events that tell what the agent offers. */
  start(): Promise<readonly EventBody[]>;
  send(input: readonly AgentInput[]): Promise<void>;
  steer?(input: readonly AgentInput[]): Promise<void>;
  /** Called only while a turn is open. */
  interrupt(): Promise<void>;
  stopTask?(id: string): Promise<void>;
  decide(id: ApprovalID, decision: ApprovalDecision): void;
  configure(options: ChatOptions): Promise<void>;
  /** The process has gone, so all that waits for it must fail. */
  closed(reason: AssistantError): void;
  explainExit?(exit: TerminalExit): Partial<AssistantError> | undefined;
}
