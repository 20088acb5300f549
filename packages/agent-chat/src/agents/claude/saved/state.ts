import type {
  AgentInput,
  AssistantError,
  MessageID,
  Notice,
  StopReason,
  TokenUsage,
  ToolCallID,
  TurnID,
} from '../../../model/index.ts';
import type { TrackedCall } from '../tools/tool-calls.ts';

export interface SavedTurn {
  readonly id: TurnID;
  lastAt: number;
  usage: TokenUsage | null;
  error: AssistantError | null;
  agentMessageID: string | null;
  /** How it ends if nothing more comes. Null while something must. */
  outcome: 'completed' | 'stopped' | null;
}

export interface SavedReply {
  readonly id: MessageID;
  apiID: string;
  readonly turnID: TurnID;
  blockCount: number;
  usage: TokenUsage | null;
  stopReason: StopReason | null;
  /** The index of its last block, if that is a text. */
  lastText?: number | undefined;
  /** The index of a text that the limit on tokens cut short, until the next text goes on with it. */
  cutText?: number | undefined;
}

export interface SavedSubagent {
  readonly toolUseID: string;
  readonly callID: ToolCallID;
  readonly turnID: TurnID;
  /** The start of its prompt, by which its rows are found where they are in the session's own file. */
  prompt: string | null;
  lastRowID: string | null;
  agentID: string | null;
  offset: number;
}

export interface QueuedWords {
  readonly id: string;
  /** Empty for what the user did not type. */
  readonly input: readonly AgentInput[];
  /** It leaves the queue to begin a turn, to join the running one, or to go back to the text field. */
  place: 'waiting' | 'nextTurn' | 'thisTurn' | 'takenBack';
  /** When it last moved. The CLI writes that at once, often ahead of rows from before. */
  movedAt: number;
  /** The agent has replied since it left the queue, and it has had no row. */
  isOverdue?: boolean;
  shownBy: 'row' | 'queue' | null;
}

/** All that reading a transcript needs to go on later. It is stored, so a new field must be optional. */
export interface ReaderState {
  at: number;
  folder: string | null;
  title: string | null;
  isTitleChosen: boolean;
  /** Titles by the row that each summarises. A file may hold those of other sessions too. */
  summaries: Record<string, string>;
  isConversation: boolean;
  turn: SavedTurn | null;
  lastTurnID: string;
  /** The open message of the main agent, under the empty key, and of each subagent, under its call's id. */
  replies: Record<string, SavedReply>;
  subagents: SavedSubagent[];
  calls: [toolUseID: string, call: TrackedCall][];
  /** Background calls that were shown as stopped when the file went quiet. */
  givenUp: string[];
  earlyNotices: Notice[];
  queue?: QueuedWords[];
  /** The last row with an id, by which the rows that have none are known. */
  lastRowID?: string;
}

export const freshState = (): ReaderState => ({
  at: 0,
  folder: null,
  title: null,
  isTitleChosen: false,
  summaries: {},
  isConversation: false,
  turn: null,
  lastTurnID: '',
  replies: {},
  subagents: [],
  calls: [],
  givenUp: [],
  earlyNotices: [],
});
