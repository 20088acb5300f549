import type { KnownTurn } from '../agent-definition.ts';
import { ZERO_WIDTH_SPACE } from './prompt.ts';
import type { Update } from './wire.ts';

/** A turn as the agent replays it when a session loads. */
export interface ReplayedTurn {
  prompt: string;
  readonly updates: Update[];
}

/** Agents join a prompt's parts in different ways. */
const withoutSpaces = (text: string): string => text.replaceAll(ZERO_WIDTH_SPACE, '').replace(/\s+/g, '');

/**
 * The end of an agent's history that a chat lacks. After the last turn that is known by id, whole prompts are matched in order.
 * Either side may lack some of the other's: an agent keeps no commands, and forgets what it has compacted.
 */
export function unknownTurns(history: readonly ReplayedTurn[], known: readonly KnownTurn[]): ReplayedTurn[] {
  const positions = new Map(known.map(({ agentMessageID }, position) => [agentMessageID, position]));
  const prompts = known.map((turn) => withoutSpaces(turn.prompts.join('')));
  let [nextKnown, firstUnknown] = [0, 0];
  for (const [index, { updates }] of history.entries())
    for (const update of updates) {
      const position =
        'messageId' in update && update.messageId ? positions.get(update.messageId) : undefined;
      if (position !== undefined) [nextKnown, firstUnknown] = [position + 1, index + 1];
    }
  for (const [index, { prompt }] of history.entries()) {
    const position = index < firstUnknown ? -1 : prompts.indexOf(withoutSpaces(prompt), nextKnown);
    if (position !== -1) [nextKnown, firstUnknown] = [position + 1, index + 1];
  }
  return history.slice(firstUnknown);
}
