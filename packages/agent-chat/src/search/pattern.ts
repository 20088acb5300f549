/** Longer than any identifier or path, and shorter than the overlap between pieces in the index. */
export const MAX_QUERY_LENGTH = 200;

/** Matches the query as plain text, in any case, with its accents composed or not. */
export function patternOf(query: string): RegExp {
  const forms = spellingsOf(query).map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  // Unicode's case folding is several times slower.
  const flags = /^[ -~]*$/.test(query) ? 'gi' : 'giu';
  return new RegExp(query === '' ? '(?!)' : forms.join('|'), flags);
}

export const spellingsOf = (query: string): string[] => [
  ...new Set([query, query.normalize('NFC'), query.normalize('NFD')]),
];

export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** Which of some texts holds their `nth` match, and which of its own that is. Past the end, it is the last. */
export function locateMatch(
  texts: Iterable<string>,
  pattern: RegExp,
  nth: number,
): { index: number; nth: number } | null {
  let [index, left] = [0, nth];
  let last = null;
  for (const text of texts) {
    const count = countMatches(text, pattern);
    if (left < count) return { index, nth: left };
    if (count > 0) last = { index, nth: count - 1 };
    left -= count;
    index++;
  }
  return last;
}
