import { List } from 'immutable';
import type { AgentStreamEvent } from '../model/index.ts';
import { type ChatContent, EMPTY_CONTENT } from './chat-content.ts';
import { replayContent } from './content.ts';

/** The events of some consecutive turns. */
export interface TurnPage {
  readonly events: readonly AgentStreamEvent[];
  /**
   * The first turn is very long, and only its end is here: its `turnStarted`, then all that came from
   * the start of one of the main agent's messages on.
   */
  readonly isCut?: boolean;
}

export const replayPage = ({ events, isCut }: TurnPage): ChatContent =>
  replayContent(events, { ...EMPTY_CONTENT, unplaced: isCut ? List() : null });

/** Puts a page ahead of what is loaded, joining the two parts of a turn that was cut between them. */
export function prependPage(page: TurnPage, later: ChatContent): ChatContent {
  const earlier = replayContent(later.unplaced?.toArray() ?? [], replayPage(page));
  const start = later.unplaced ? earlier.turns.at(-1) : undefined;
  const turns = start
    ? later.turns
        .update(start.id, (end) => ({
          ...end,
          agentSessionID: end.agentSessionID ?? start.agentSessionID,
          entries: start.entries.filter(({ type }) => type !== 'end').concat(end.entries),
        }))
        .prepend(earlier.turns.remove(start.id))
    : later.turns.prepend(earlier.turns);
  return {
    turns,
    transcript: later.transcript.prepend(earlier.transcript),
    toolCalls: later.toolCalls.prepend(earlier.toolCalls),
    compactBoundaries: [...earlier.compactBoundaries, ...later.compactBoundaries],
    unplaced: earlier.unplaced,
    revision: later.revision + 1,
  };
}
