import { List } from 'immutable';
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
import { abandonBlocks, completeMessage, editBlock, startMessage, userMessage } from './messages.ts';
import { settleMessages } from './settle.ts';
import { reduceToolCall, startToolCall, toolCallOf } from './tool-calls.ts';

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

export function replayContent(events: readonly AgentStreamEvent[], from = EMPTY_CONTENT): ChatContent {
  const { turns, transcript, toolCalls, compactBoundaries, unplaced, revision } = from;
  // Nobody sees the states in between, so one object serves for all of them.
  const content = { turns, transcript, toolCalls, compactBoundaries, unplaced, revision };
  for (const event of events) Object.assign(content, changeFor(content, event));
  return content;
}

/** Ignores an event whose turn is not loaded. */
export function reduceContent<Content extends ChatContent>(
  content: Content,
  event: AgentStreamEvent,
): Content {
  const change = changeFor(content, event);
  return change ? { ...content, ...change } : content;
}

function changeFor(content: ChatContent, event: AgentStreamEvent): Partial<ChatContent> | null {
  if (!event.turnID) return null;
  if (event.type === 'turnStarted') {
    const { turnID: id, parentID, origin, at: startedAt } = event;
    return {
      turns: content.turns.append({ id, parentID, origin, startedAt, agentSessionID: null, entries: List() }),
    };
  }
  const turn = content.turns.get(event.turnID);
  if (!turn) return null;
  if (!content.unplaced || turn !== content.turns.at(0) || isSubjectLoaded(content, event))
    return changeInTurn(content, turn, event);
  return {
    ...(event.type === 'sessionEnd' && changeInTurn(content, turn, event)),
    unplaced: content.unplaced.push(event),
  };
}

function isSubjectLoaded({ transcript, toolCalls }: ChatContent, event: AgentStreamEvent): boolean {
  // A turn's end settles all of it.
  if (event.type === 'sessionEnd') return false;
  if ('messageID' in event) return transcript.get(event.messageID) !== undefined;
  if (event.type === 'messageCompleted') return transcript.get(event.id) !== undefined;
  const callID = event.type === 'messageStarted' ? event.parentToolUseID : toolCallOf(event);
  return !callID || toolCalls.get(callID) !== undefined;
}

function changeInTurn(
  content: ChatContent,
  turn: Turn,
  event: AgentStreamEvent,
): Partial<ChatContent> | null {
  switch (event.type) {
    case 'sessionInit':
      return {
        turns: content.turns.update(turn.id, () => ({ ...turn, agentSessionID: event.info.agentSessionID })),
      };
    case 'checkpoint': {
      const { changedFiles } = event;
      return changedFiles === null
        ? null
        : { turns: content.turns.update(turn.id, () => ({ ...turn, changedFiles })) };
    }
    case 'userMessage':
      return {
        transcript: content.transcript.append(userMessage(event)),
        ...withEntry(content, turn, { type: 'message', messageID: event.id }),
      };
    case 'messageStarted':
      return {
        ...startMessage(content, event),
        ...(!event.parentToolUseID && withEntry(content, turn, { type: 'message', messageID: event.id })),
      };
    case 'textDelta':
    case 'thinkingStarted':
    case 'thinkingDelta':
    case 'thinkingEnded':
    case 'citation':
    case 'blockReplaced':
      return editBlock(content, event);
    case 'blocksAbandoned':
      return abandonBlocks(content, event);
    case 'messageCompleted':
      return completeMessage(content, event);
    case 'toolCallStarted':
      return startToolCall(content, event);
    case 'toolCallInputProgress':
    case 'toolCallOutput':
    case 'toolCallInputReady':
    case 'toolCallProgress':
    case 'toolCallCompleted':
    case 'toolCallFailed':
    case 'approvalRequested':
    case 'approvalResolved':
      return reduceToolCall(content, event);
    case 'compactBoundary':
      return {
        compactBoundaries: [...content.compactBoundaries, event.boundary],
        ...withEntry(content, turn, { type: 'compaction', boundary: event.boundary }),
      };
    case 'notice':
      return withEntry(content, turn, { type: 'notice', notice: event.notice });
    case 'sessionEnd': {
      const messageIDs = turn.entries.flatMap((entry) => (entry.type === 'message' ? [entry.messageID] : []));
      return {
        ...settleMessages(content, messageIDs, event.at),
        ...withEntry(content, turn, { type: 'end', result: event.result, at: event.at }),
      };
    }
    default:
      // The rest concern only the head.
      return null;
  }
}

function withEntry({ turns, revision }: ChatContent, turn: Turn, entry: TurnEntry): Partial<ChatContent> {
  return {
    turns: turns.update(turn.id, () => ({ ...turn, entries: turn.entries.push(entry) })),
    revision: turn === turns.at(-1) ? revision : revision + 1,
  };
}
