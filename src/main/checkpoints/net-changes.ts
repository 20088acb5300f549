import { type Checkpoint, isFolderCheckpoint } from './checkpoint.ts';
import { type FileState, isSame, isSaved, type PathChange } from './file-state.ts';
import type { StoredFolder } from './stores.ts';

/** What differs between the first and the last of these checkpoints, whoever changed it. */
export async function netChanges(
  { reader }: StoredFolder,
  checkpoints: readonly Checkpoint[],
): Promise<PathChange[]> {
  const first = checkpoints.find(isFolderCheckpoint);
  const last = checkpoints.findLast(isFolderCheckpoint);
  const compared = first && last ? (await reader.compare(first.snapshot, last.snapshot)).changes : [];
  const changes = new Map(compared.map((change) => [change.path, change]));

  const edited = new Map<string, { from: FileState; to: FileState; isEarly: boolean }>();
  let isEarly = true;
  for (const checkpoint of checkpoints) {
    if (checkpoint.type === 'folder') isEarly = false;
    else
      for (const { path, state } of checkpoint.files)
        edited.set(path, { from: state, isEarly, ...edited.get(path), to: state });
  }

  // Edits also saved files that the snapshots lack.
  for (const [path, edit] of edited) {
    const isFromKnown = first && !edit.isEarly && (await reader.covers(first.snapshot, path));
    const isToKnown = last && last !== first && (await reader.covers(last.snapshot, path));
    if (isFromKnown && isToKnown) continue;
    const seen = changes.get(path);
    const from = (isFromKnown && seen?.from) || edit.from;
    const to = (isToKnown && seen?.to) || edit.to;
    if (isSame(from, to)) changes.delete(path);
    else changes.set(path, { path, from, to });
  }
  return [...changes.values()];
}

/** Whether a diff can show it. */
export const isShowable = ({ from, to }: PathChange): boolean =>
  (isSaved(from) || isSaved(to)) && from.kind !== 'unsaved' && to.kind !== 'unsaved';

/** A renamed file counts once. */
export function countFiles(changes: readonly PathChange[]): number {
  const files = changes.filter(isShowable);
  return files.length - files.filter(({ movedFrom }) => movedFrom).length;
}
