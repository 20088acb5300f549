import { fold, unfoldRanges, type TextRange } from './fold.ts';
import type { Query } from './query.ts';

export const hasMatch = (folded: string, pattern: RegExp): boolean => folded.search(pattern) !== -1;

export const hasEveryTerm = (folded: string, { terms }: Query): boolean =>
  terms.every(({ pattern }) => hasMatch(folded, pattern));

/** Which of the query's patterns gives this text's matches. */
export const bestPattern = (folded: string, { patterns }: Query): RegExp | undefined =>
  patterns.find((pattern) => hasMatch(folded, pattern));

export function countMatches(folded: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(folded)) count++;
  return count;
}

export const foldedRanges = (folded: string, pattern: RegExp): TextRange[] =>
  Array.from(folded.matchAll(pattern), ({ index, 0: match }) => [index, index + match.length]);

/** A pattern's matches in text that is not folded. */
export const matchRanges = (text: string, pattern: RegExp): readonly TextRange[] =>
  unfoldRanges(text, foldedRanges(fold(text), pattern));

/** What to highlight, in order and with no overlap: the terms in a row if the text has that, or else each of them. */
export function rangesToMark(text: string, { terms, patterns: [inARow] }: Query): TextRange[] {
  const folded = fold(text);
  const patterns = inARow && hasMatch(folded, inARow) ? [inARow] : terms.map(({ pattern }) => pattern);
  const ranges = patterns.flatMap((pattern) => foldedRanges(folded, pattern)).sort(([a], [b]) => a - b);
  const merged: [number, number][] = [];
  for (const [start, end] of unfoldRanges(text, ranges)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** In which of some lines their `nth` match begins, and which of that line's it is. Past the end, it is the last. */
export function locateMatch(
  lines: Iterable<string>,
  pattern: RegExp,
  nth: number,
): { index: number; nth: number } | null {
  const folded = Array.from(lines, fold);
  let [index, end, left] = [-1, 0, nth];
  let found: { index: number; nth: number } | null = null;
  // Joined, since a phrase may go on in the next line.
  for (const match of folded.join('\n').matchAll(pattern)) {
    const isSameLine = match.index < end;
    while (match.index >= end) end += (folded[++index]?.length ?? 0) + 1;
    if (found && isSameLine) found.nth++;
    else found = { index, nth: 0 };
    if (left-- === 0) break;
  }
  return found;
}
