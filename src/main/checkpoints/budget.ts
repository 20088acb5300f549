import { join } from 'node:path';
import { namesIn, remove } from '../files/folders.ts';
import { infoOf } from './file-state.ts';
import { markForPruning } from './packer.ts';
import { LAST_SCAN_FILE } from './scanner.ts';
import type { Store } from './store.ts';

/** Pruning rewrites a whole store, so each round makes room for a good while. */
const SHARE_DROPPED = 0.25;

export async function sizeOf(stores: readonly Store[]): Promise<number> {
  let total = 0;
  for (const { packer } of stores) {
    const { loose, packed } = await packer.sizes();
    total += loose + packed;
  }
  return total;
}

/** What keeps objects in a store: each is a list of paths to remove together, and the first gives its age. */
async function holdersIn({ path }: Store): Promise<string[][]> {
  const holders: string[][] = [];
  const chats = join(path, 'refs/chats');
  for (const chat of await namesIn(chats))
    for (const name of await namesIn(join(chats, chat)))
      if (!name.endsWith('.lock')) holders.push([join(chats, chat, name)]);
  for (const name of await namesIn(join(path, 'refs/folders')))
    holders.push([join(path, 'folders', name, LAST_SCAN_FILE), join(path, 'refs/folders', name)]);
  return holders;
}

/** Lets go of the oldest checkpoints, for pruning to remove. False when none is left. */
export async function dropOldest(stores: readonly Store[]): Promise<boolean> {
  const holders: { store: Store; paths: string[]; usedAt: number }[] = [];
  for (const store of stores)
    for (const paths of await holdersIn(store))
      holders.push({ store, paths, usedAt: (await infoOf(paths[0] ?? ''))?.mtimeMs ?? 0 });
  const oldest = holders
    .sort((a, b) => a.usedAt - b.usedAt)
    .slice(0, Math.ceil(holders.length * SHARE_DROPPED));
  for (const { store, paths } of oldest) {
    await markForPruning(store.path);
    for (const path of paths) await remove(path);
  }
  return oldest.length > 0;
}
