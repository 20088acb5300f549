// Git diffs a list of changes as two flat trees. Each name in them is an escaped path, which may lead out of the folder.

import { relative } from 'node:path';
import type { DiffHunk } from '@parley/agent-chat';
import type { ChangedFile, Trees } from '../../preload/changes.ts';
import { type FileState, isSaved, type PathChange } from '../checkpoints/file-state.ts';
import { isShowable } from '../checkpoints/net-changes.ts';
import type { Store } from '../checkpoints/store.ts';
import type { StoredFolder } from '../checkpoints/stores.ts';
import { filesBetween, hunksOfFile } from '../git/diff.ts';

function entryOf(name: string, state: FileState): string {
  if (!isSaved(state)) return '';
  return `${state.kind === 'link' ? 120000 : 100644} blob ${state.id}\t${encodeURIComponent(name)}\n`;
}

function modesOf({ from, to }: PathChange): Pick<ChangedFile, 'modes'> {
  if (from.kind !== 'file' || to.kind !== 'file' || from.mode === to.mode) return {};
  return { modes: [from.mode.toString(8), to.mode.toString(8)] };
}

export async function describeChanges(
  { folder, store }: StoredFolder,
  changes: readonly PathChange[],
): Promise<{ files: ChangedFile[]; trees: Trees }> {
  const named = new Map(changes.filter(isShowable).map((change) => [relative(folder, change.path), change]));
  const treeOf = async (side: 'from' | 'to'): Promise<string> => {
    const input = Array.from(named, ([name, change]) => entryOf(name, change[side])).join('');
    return (await store.git(['mktree'], { input })).trim();
  };
  const [from, to] = await Promise.all([treeOf('from'), treeOf('to')]);
  const trees = { from, to };

  const files = (await filesBetween(store.git, trees)).map((file): ChangedFile => {
    const path = decodeURIComponent(file.path);
    return { ...file, path, oldPath: file.oldPath && decodeURIComponent(file.oldPath) };
  });
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const [path, change] of named) {
    const modes = modesOf(change);
    const unchanged = { path, oldPath: null, status: 'modified', lines: { added: 0, removed: 0 } } as const;
    if (modes.modes) byPath.set(path, { ...(byPath.get(path) ?? unchanged), ...modes });
  }
  return { trees, files: [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

export const hunksOfChange = (store: Store, trees: Trees, paths: readonly string[]): Promise<DiffHunk[]> =>
  hunksOfFile(store.git, trees, paths.map(encodeURIComponent));
