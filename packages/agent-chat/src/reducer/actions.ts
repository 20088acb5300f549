import type {
  AgentChatStatus,
  AgentInput,
  AgentStreamEvent,
  ApprovalDecision,
  ApprovalRequest,
  AssistantError,
  ChatHead,
  ChatOptions,
} from '../model/index.ts';
import type { AgentChatSession } from '../session/agent-chat-session.ts';
import type { TurnPage } from './pages.ts';

export type Side = 'earlier' | 'later';

export type AgentChatAction =
  | { readonly type: 'onAppear' }
  | { readonly type: 'inputChanged'; readonly text: string }
  | { readonly type: 'attachmentsChanged'; readonly attachments: readonly AgentInput[] }
  | { readonly type: 'returnToDraft'; readonly input: readonly AgentInput[] }
  | { readonly type: 'sendMessage' }
  | { readonly type: 'steerWithDraft' }
  | { readonly type: 'sendPrompt'; readonly input: readonly AgentInput[] }
  | { readonly type: 'resendLastPrompt' }
  | { readonly type: 'stopTask'; readonly id: string }
  | { readonly type: 'interruptTurn' }
  | { readonly type: 'scrollReachedBottom'; readonly isAtBottom: boolean }
  | { readonly type: 'dismissApproval' }
  | {
      readonly type: 'approvalDecision';
      readonly request: ApprovalRequest;
      readonly decision: ApprovalDecision;
    }
  | { readonly type: 'optionsChosen'; readonly options: ChatOptions }
  | { readonly type: 'dismissCommandError' }
  | { readonly type: 'openStreamInspector' }
  | { readonly type: 'closeStreamInspector' }
  // Internal
  | { readonly type: '_streamEvent'; readonly event: AgentStreamEvent }
  | { readonly type: '_sessionStatusChanged'; readonly status: AgentChatStatus }
  | { readonly type: '_startSession'; readonly session: AgentChatSession }
  | (TurnPage & {
      readonly type: '_attached';
      readonly head: ChatHead;
      readonly hasEarlierTurns: boolean;
      readonly hasLaterTurns: boolean;
    })
  | (TurnPage & { readonly type: '_turnsLoaded'; readonly side: Side; readonly hasMore: boolean })
  | {
      readonly type: '_commandFailed';
      readonly error: AssistantError;
      readonly unsent: readonly AgentInput[];
    };
