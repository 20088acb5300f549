import type { DiffHunk } from '@parley/agent-chat';
import { diffWordsWithSpace } from 'diff';
import { revealInvisible } from './invisible.ts';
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

export function diffLines(hunks: readonly DiffHunk[]): DiffLine[] {
  const all: DiffLine[] = [];
  for (const { oldStart, newStart, lines } of hunks) {
    let [oldNumber, newNumber, followsGap] = [oldStart ?? 0, newStart ?? 0, all.length > 0];
    for (const line of lines) {
      const sign = line.charAt(0);
      let isNumbered = newStart !== null;
      for (const text of cutLongLine(revealInvisible(line.slice(1, line.endsWith('\r') ? -1 : undefined)))) {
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
      if (sign !== '+') oldNumber++;
      if (sign !== '-') newNumber++;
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
