import { randomUUID } from 'node:crypto';
import { chmod, copyFile, mkdir, readFile, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { idsOfChanges } from '../checkpoints/checkpoint.ts';
import { infoOf, isSaved, type PathChange, permissionsOf, type Saved } from '../checkpoints/file-state.ts';
import type { Store } from '../checkpoints/store.ts';
import { isBeyondLink } from '../git/paths.ts';
import { inBatches } from '../workers/in-batches.ts';

/** In one step, so that the file is never half written. */
async function write(path: string, state: Saved, blobs: string): Promise<void> {
  const blob = join(blobs, state.id);
  const draft = join(dirname(path), `.parley-${randomUUID()}`);
  try {
    if (state.kind === 'link') await symlink(await readFile(blob), draft);
    else {
      await chmod(blob, 0o600);
      await copyFile(blob, draft);
      await chmod(draft, state.mode);
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}

/** Adds each change to `touched` once it has begun to take effect. */
async function makeChanges(
  changes: readonly PathChange[],
  blobs: string,
  touched: Set<PathChange>,
): Promise<void> {
  const parentsFirst = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1));

  // A read-only folder is opened for the moment.
  const folderModes = new Map<string, number>();
  for (const parent of new Set(parentsFirst.map(({ path }) => dirname(path)))) {
    const info = await infoOf(parent);
    if (!info?.isDirectory() || (info.mode & 0o300) === 0o300 || (await isBeyondLink(parent))) continue;
    folderModes.set(parent, permissionsOf(info));
    await chmod(parent, permissionsOf(info) | 0o300);
  }

  try {
    const folders: PathChange[] = [];
    await inBatches(parentsFirst, async (change) => {
      const { path, to } = change;
      const info = await infoOf(path);
      const isInTheWay = info && (info.isDirectory() ? to.kind !== 'folder' : !isSaved(to));
      // Through a link, this would be some other file.
      if (!isInTheWay || (await isBeyondLink(path))) return;
      if (info.isDirectory()) folders.push(change);
      else await unlink(path).then(() => touched.add(change));
    });
    for (const change of folders.sort((a, b) => b.path.length - a.path.length)) {
      // A folder that is only to go stays if it still holds something.
      await rmdir(change.path).catch((error: unknown) => (isSaved(change.to) ? Promise.reject(error) : null));
      touched.add(change);
    }

    const made = new Set<string>();
    for (const change of parentsFirst) {
      const { path, to } = change;
      const folder = to.kind === 'folder' ? path : dirname(path);
      if (to.kind === 'absent' || made.has(folder)) continue;
      await mkdir(folder, { recursive: true });
      made.add(folder);
      if (to.kind !== 'folder') continue;
      folderModes.set(path, to.mode);
      touched.add(change);
    }
    await inBatches(parentsFirst, async (change) => {
      if (isSaved(change.to)) await write(change.path, change.to, blobs).then(() => touched.add(change));
    });
  } finally {
    for (const [path, mode] of [...folderModes].sort(([a], [b]) => (a < b ? 1 : -1)))
      if ((await infoOf(path))?.isDirectory()) await chmod(path, mode);
  }
}

const inverseOf = (changes: readonly PathChange[]): PathChange[] =>
  changes.map(({ path, from, to }) => ({ path, from: to, to: from }));

/** Makes all of the changes or, if one fails, takes back those that were made. */
export function applyChanges(store: Store, changes: readonly PathChange[]): Promise<void> {
  return store.withBlobs(idsOfChanges(changes), async (blobs) => {
    const touched = new Set<PathChange>();
    try {
      await makeChanges(changes, blobs, touched);
    } catch (error) {
      await makeChanges(inverseOf([...touched]), blobs, new Set());
      throw error;
    }
  });
}
