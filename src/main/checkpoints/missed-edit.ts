import type { DiffHunk } from '@parley/agent-chat';
import type { Edit } from './actions.ts';
import { ABSENT, type FileState, infoOf, unsaved } from './file-state.ts';
import type { Store } from './store.ts';

const USUAL_MODE = 0o666 & ~process.umask();

/** The text before a patch. Null if the patch does not fit the text after it. */
function unpatched(text: string, hunks: readonly DiffHunk[]): string | null {
  const lines = text.split('\n');
  for (const { newStart, lines: patch } of hunks.toReversed()) {
    const side = (other: string): string[] =>
      patch.flatMap((line) => (line[0] === other ? [] : line.slice(1)));
    const after = side('-');
    const start = Math.max(0, (newStart ?? 0) - 1);
    if (after.some((line, index) => line !== lines[start + index])) return null;
    lines.splice(start, after.length, ...side('+'));
  }
  return lines.join('\n');
}

/**
 * What a file was before an edit that the agent made without waiting. `after` is the edit's result, and `known`
 * the file in the last snapshot, which lacks whatever the user has saved since.
 */
export async function stateBefore(
  store: Store,
  { path, change }: Edit,
  startedAt: number,
  after: FileState,
  known: FileState | null,
): Promise<FileState> {
  const fallback = known ?? unsaved('missed', null);
  if (change.type === 'write')
    return known ?? (((await infoOf(path))?.birthtimeMs ?? 0) >= startedAt ? ABSENT : fallback);
  if (change.type !== 'patch') return fallback;

  const result = after.kind === 'file' ? await store.readText(after.id) : '';
  const text = result.includes('\ufffd') ? null : unpatched(result, change.hunks);
  if (text === null) return fallback;
  // A patch does not say whether the last line was ended.
  if (known?.kind === 'file' && (await store.readText(known.id)).trimEnd() === text.trimEnd()) return known;
  return { kind: 'file', id: await store.saveText(text), mode: 'mode' in after ? after.mode : USUAL_MODE };
}
