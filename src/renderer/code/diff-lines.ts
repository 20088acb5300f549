import type { DiffHunk } from '@parley/agent-chat';
import { diffWordsWithSpace } from 'diff';
import { MIN_FOLDED_LINES, nameBlankLines, reveal, revealInvisible } from './invisible.ts';
import { cutLongLine } from './lines.ts';

export interface DiffLine {
  readonly sign: string;
  readonly text: string;
  /** In the old file for a removed line, else in the new one. */
  readonly number: number | null;
  readonly oldNumber: number | null;
  readonly followsGap: boolean;
  /** The line that this one replaces, or is replaced by. */
  counterpart?: DiffLine;
}

/** How many lines from `start` on are blank and have the same sign. */
function blankRunAt(lines: readonly string[], start: number): number {
  const sign = lines[start]?.charAt(0);
  let end = start;
  while (end < lines.length && lines[end]?.charAt(0) === sign && /^.[ \t]*\r?$/.test(lines[end] ?? '')) end++;
  return end - start;
}

export function diffLines(hunks: readonly DiffHunk[], foldsBlanks = false): DiffLine[] {
  const all: DiffLine[] = [];
  for (const { oldStart, newStart, lines } of hunks) {
    let [oldNumber, newNumber, followsGap] = [oldStart ?? 0, newStart ?? 0, all.length > 0];
    for (let index = 0; index < lines.length;) {
      const line = lines[index] ?? '';
      const sign = line.charAt(0);
      let isNumbered = newStart !== null;
      const blanks = foldsBlanks ? blankRunAt(lines, index) : 0;
      const count = blanks >= MIN_FOLDED_LINES ? blanks : 1;
      const content = line.slice(1, line.endsWith('\r') ? -1 : undefined);
      const shown =
        count > 1 ? nameBlankLines(count) : foldsBlanks ? reveal(content) : revealInvisible(content);
      for (const text of cutLongLine(shown)) {
        const number = sign === '-' ? oldNumber : newNumber;
        all.push({
          sign,
          text,
          number: isNumbered ? number : null,
          oldNumber: isNumbered ? oldNumber : null,
          followsGap,
        });
        isNumbered = followsGap = false;
      }
      if (sign !== '+') oldNumber += count;
      if (sign !== '-') newNumber += count;
      index += count;
    }
  }
  pairReplacements(all);
  return all;
}

function pairReplacements(lines: readonly DiffLine[]): void {
  let removed: DiffLine[] = [];
  let paired = 0;
  for (const [index, line] of lines.entries()) {
    if (line.followsGap || (line.sign !== '+' && lines[index - 1]?.sign !== '-')) [removed, paired] = [[], 0];
    if (line.sign === '-') removed.push(line);
    const counterpart = line.sign === '+' ? removed[paired++] : undefined;
    if (counterpart) [line.counterpart, counterpart.counterpart] = [counterpart, line];
  }
}

/** A line cut into stretches that changed and that did not. Where most of it changed, marking words would only be noise. */
export function stretchesOf({
  sign,
  text,
  counterpart,
}: DiffLine): { from: number; to: number; isChanged: boolean }[] {
  const whole = [{ from: 0, to: text.length, isChanged: false }];
  if (!counterpart) return whole;
  const [before, after] = sign === '-' ? [text, counterpart.text] : [counterpart.text, text];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: 60 }) ?? [];
  const kept = parts.reduce(
    (sum, { added, removed, value }) => sum + (added || removed ? 0 : value.trim().length),
    0,
  );
  if (kept < Math.min(before.trim().length, after.trim().length) / 3) return whole;

  let from = 0;
  const own = parts.filter(({ added, removed }) => (sign === '-' ? !added : !removed));
  return own.length === 0
    ? whole
    : own.map(({ added, removed, value }) => ({
        from,
        to: (from += value.length),
        isChanged: added || removed,
      }));
}
