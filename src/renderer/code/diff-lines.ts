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
  return hunks.flatMap(({ oldStart, newStart, lines }, hunkIndex) => {
    let [oldNumber, newNumber] = [oldStart ?? 0, newStart ?? 0];
    const own = lines.flatMap((line, index) => {
      const sign = line.charAt(0);
      const [number, numberBefore] = [sign === '-' ? oldNumber : newNumber, oldNumber];
      if (sign !== '+') oldNumber++;
      if (sign !== '-') newNumber++;
      return cutLongLine(revealInvisible(line.slice(1).replace(/\r$/, ''))).map((text, piece) => ({
        sign,
        text,
        number: newStart === null || piece > 0 ? null : number,
        oldNumber: newStart === null || piece > 0 ? null : numberBefore,
        followsGap: hunkIndex > 0 && index === 0 && piece === 0,
      }));
    });
    pairReplacements(own);
    return own;
  });
}

function pairReplacements(lines: readonly DiffLine[]): void {
  let removed: DiffLine[] = [];
  let paired = 0;
  for (const [index, line] of lines.entries()) {
    if (line.sign !== '+' && lines[index - 1]?.sign !== '-') [removed, paired] = [[], 0];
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
