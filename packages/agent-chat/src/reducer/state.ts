import type { AgentMessage } from '../model/index.ts';
import type { AgentInput, AgentKind, AssistantError, ChatHead, SessionID } from '../model/index.ts';
import type { EventOf } from '../session/event-body.ts';
import { type ChatContent, EMPTY_CONTENT, type Turn } from './chat-content.ts';
import { EMPTY_HEAD } from './head.ts';

export interface AgentChatState extends ChatHead, ChatContent {
  readonly sessionID: SessionID;
  readonly agentKind: AgentKind;
  readonly hasAppeared: boolean;
  /** Whether the chat has turns before, and after, those that are loaded. */
  readonly hasEarlierTurns: boolean;
  readonly hasLaterTurns: boolean;
  readonly inputDraft: string;
  /** Files and long pastes that go out with the draft. */
  readonly attachments: readonly AgentInput[];
  /** Why the last command from the user was not carried out. */
  readonly commandError: AssistantError | null;
  readonly scrollAnchorAtBottom: boolean;
  /** Once true it stays true: the alert comes once a chat. */
  readonly costAlertShown: boolean;
  readonly isStreamInspectorOpen: boolean;
  /** The latest lines that the adapter did not understand. */
  readonly inspectorBuffer: readonly EventOf<'unknownEvent'>[];
}

/** The chat's last turn, if it is loaded. */
export const lastTurn = ({ turns, hasLaterTurns }: AgentChatState): Turn | undefined =>
  hasLaterTurns ? undefined : turns.at(-1);

/** The latest message of the user or the main agent, if it is loaded. */
export function lastMessage(state: AgentChatState): AgentMessage | undefined {
  const entry = lastTurn(state)?.entries.findLast(({ type }) => type === 'message');
  return entry?.type === 'message' ? state.transcript.get(entry.messageID) : undefined;
}

export function initialState(sessionID: SessionID, agentKind: AgentKind): AgentChatState {
  return {
    ...EMPTY_HEAD,
    ...EMPTY_CONTENT,
    sessionID,
    agentKind,
    hasAppeared: false,
    hasEarlierTurns: false,
    hasLaterTurns: false,
    inputDraft: '',
    attachments: [],
    commandError: null,
    scrollAnchorAtBottom: true,
    costAlertShown: false,
    isStreamInspectorOpen: false,
    inspectorBuffer: [],
  };
}
