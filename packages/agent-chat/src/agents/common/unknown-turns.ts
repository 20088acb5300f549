/**
 * The end of an agent's history that a chat lacks. `known` holds the start of each of the chat's prompts.
 * Either side may lack some of the other's: an agent keeps no commands, and forgets what it has compacted.
 */
export function unknownTurns<Turn>(
  history: readonly Turn[],
  promptOf: (turn: Turn) => string,
  known: readonly string[],
): Turn[] {
  let [nextKnown, firstUnknown] = [0, 0];
  for (const [index, turn] of history.entries()) {
    const prompt = promptOf(turn);
    const match = known.findIndex(
      (start, position) => position >= nextKnown && prompt.includes(start.trim()),
    );
    if (match !== -1) [nextKnown, firstUnknown] = [match + 1, index + 1];
  }
  return history.slice(firstUnknown);
}
