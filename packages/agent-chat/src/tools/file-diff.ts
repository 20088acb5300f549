import { structuredPatch } from 'diff';
import type { DiffHunk, FileChange } from '../model/index.ts';

/** Diffing is quadratic in the number of changed lines. Past this, all is shown as replaced. */
const MAX_EDIT_LENGTH = 1000;

const prefixed = (sign: string, text: string): string[] =>
  text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => sign + line);

/** Drops the "\ No newline at end of file" remarks of a unified diff. */
export const withoutRemarks = (lines: readonly string[]): string[] =>
  lines.filter((line) => !line.startsWith('\\'));

function diffTexts(before: string, after: string): DiffHunk[] {
  const patch =
    before === ''
      ? undefined
      : structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH });
  if (!patch)
    return [{ oldStart: 1, newStart: 1, lines: [...prefixed('-', before), ...prefixed('+', after)] }];
  return patch.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    lines: withoutRemarks(lines),
  }));
}

/** The hunks of one file's unified diff. */
export function hunksOfPatch(patch: string): DiffHunk[] {
  const hunks: { oldStart: number; newStart: number; lines: string[] }[] = [];
  for (const line of patch.split('\n')) {
    const [, oldStart, newStart] = (line.startsWith('@') && /^@@ -(\d+)\S* \+(\d+)/.exec(line)) || [];
    if (oldStart) hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] });
    else if (/^[-+ ]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}

function applyChange(change: Exclude<FileChange, { type: 'patch' }>, text: string): string | null {
  if (change.type === 'write') return change.content;
  let result = text;
  for (const { oldText, newText, everywhere } of change.replacements) {
    if (oldText === '' ? result !== '' : !result.includes(oldText)) return null;
    // A function keeps `$&` and its kin in the new text literal.
    result = everywhere ? result.replaceAll(oldText, () => newText) : result.replace(oldText, () => newText);
  }
  return result;
}

/**
 * The diff that a change makes to a file's text. Without that text, or where the change does not
 * apply to it, the diff covers only the passages that the change names and has no line numbers.
 */
export function diffOfChange(change: FileChange, currentText: string | null): DiffHunk[] {
  if (change.type === 'patch') return [...change.hunks];
  const changed = currentText === null ? null : applyChange(change, currentText);
  if (currentText !== null && changed !== null) return diffTexts(currentText, changed);
  if (change.type === 'write') return diffTexts('', change.content);
  return change.replacements
    .flatMap(({ oldText, newText }) => diffTexts(oldText, newText))
    .map(({ lines }) => ({ oldStart: null, newStart: null, lines }));
}

export function countChanges(hunks: readonly DiffHunk[]): { added: number; removed: number } {
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { added: count('+'), removed: count('-') };
}
