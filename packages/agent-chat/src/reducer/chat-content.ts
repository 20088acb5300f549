import type { List } from 'immutable';
import type {
  AgentMessage,
  AgentSessionID,
  AgentStreamEvent,
  CompactBoundary,
  ToolCall,
  TurnEntry,
  TurnID,
} from '../model/index.ts';
import { IdentifiedArray } from './identified-array.ts';

export interface Turn {
  readonly id: TurnID;
  readonly parentID: TurnID | null;
  readonly origin: 'user' | 'agent';
  readonly agentSessionID: AgentSessionID | null;
  readonly startedAt: number;
  /** How many files of the folder changed during it, once a checkpoint has told. */
  readonly changedFiles?: number;
  /** Only ever appended to. A subagent's messages hang off its tool call instead. */
  readonly entries: List<TurnEntry>;
}

/** The turns that are loaded. An event touches only what its own turn made, so any page of turns replays alone. */
export interface ChatContent {
  readonly turns: IdentifiedArray<Turn>;
  readonly transcript: IdentifiedArray<AgentMessage>;
  readonly toolCalls: IdentifiedArray<ToolCall>;
  readonly compactBoundaries: readonly CompactBoundary[];
  /** Null unless the first turn lacks its start. Then it holds the events that concern that part, until it is loaded. */
  readonly unplaced: List<AgentStreamEvent> | null;
  /** Goes up when content changes other than at its growing end, so that a view knows when its layout is stale. */
  readonly revision: number;
}

export const EMPTY_CONTENT: ChatContent = {
  turns: IdentifiedArray.empty(),
  transcript: IdentifiedArray.empty(),
  toolCalls: IdentifiedArray.empty(),
  compactBoundaries: [],
  unplaced: null,
  revision: 0,
};
