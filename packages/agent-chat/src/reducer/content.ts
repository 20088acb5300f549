import { List } from 'immutable';
import type { AgentStreamEvent, TurnEntry } from '../model/index.ts';
import { type ChatContent, EMPTY_CONTENT, type Turn } from './chat-content.ts';
import { abandonBlocks, completeMessage, editBlock, startMessage, userMessage } from './messages.ts';
import { settleMessages } from './settle.ts';
import { reduceToolCall, startToolCall, toolCallOf } from './tool-calls.ts';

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
    case 'toolCallBegan':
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
