import type {
  AgentInput,
  AgentKind,
  ApprovalDecision,
  ApprovalRequest,
  ChatOptions,
  SessionID,
} from '../model/index.ts';
import type { AgentChatSession } from '../session/agent-chat-session.ts';

export type AgentChatEffect =
  | { readonly type: 'createSession'; readonly sessionID: SessionID; readonly agentKind: AgentKind }
  | { readonly type: 'runSession'; readonly session: AgentChatSession }
  | { readonly type: 'send' | 'steer'; readonly input: readonly AgentInput[] }
  | { readonly type: 'interrupt' }
  | { readonly type: 'approve'; readonly request: ApprovalRequest; readonly decision: ApprovalDecision }
  | { readonly type: 'stopTask'; readonly id: string }
  | { readonly type: 'configure'; readonly options: ChatOptions };
