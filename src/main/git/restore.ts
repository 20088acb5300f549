import { chmod, lstat, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FolderSnapshot } from '@parley/agent-chat';
import { indexInfoOf, type TreeEntryChange } from './diff.ts';
import { type Git, joinPaths, splitPaths, SUBMODULE_MODE, whichIgnored } from './git.ts';
import { isBeyondLink } from './paths.ts';
import { type Repository, UNSPLIT, withSpareIndex } from './repository.ts';
import type { Shadow } from './shadow.ts';

/** Whether writing there would destroy something that no snapshot holds, such as a folder of ignored files. */
async function isObstructed(root: string, path: string, isWhole = true): Promise<boolean> {
  if (path === '.') return false;
  const info = await lstat(join(root, path)).catch(() => null);
  return (info !== null && info.isDirectory() === isWhole) || isObstructed(root, dirname(path), false);
}

async function remove({ root, prefix }: Repository, path: string): Promise<void> {
  if (await isBeyondLink(root, path)) return;
  await rm(join(root, path), { force: true });
  // As git does, with the folders that this leaves empty.
  for (let folder = dirname(path); folder.length > prefix.length && folder !== '.'; folder = dirname(folder))
    if (
      !(await rmdir(join(root, folder)).then(
        () => true,
        () => false,
      ))
    )
      return;
}

/**
 * Makes these changes to the files, through `git`, whose attributes decide whether filters apply.
 * Returns the paths that it left alone, because a change there could not be undone.
 */
export async function applyChanges(
  repository: Repository,
  git: Git,
  changes: readonly TreeEntryChange[],
  modes: FolderSnapshot['modes'],
): Promise<string[]> {
  const { root } = repository;
  const isSubmodule = ({ mode, oldMode }: TreeEntryChange): boolean =>
    mode === SUBMODULE_MODE || oldMode === SUBMODULE_MODE;
  const left = changes.filter(isSubmodule).map(({ path }) => path);
  const { deleted = [], written = [] } = Object.groupBy(
    changes.filter((change) => !isSubmodule(change)),
    ({ status }) => (status === 'deleted' ? status : 'written'),
  );

  // First, since a file may be in the place of a folder that is to come back.
  for (const { path } of deleted) await remove(repository, path);

  const clear: TreeEntryChange[] = [];
  for (const change of written) {
    await rmdir(join(root, change.path)).catch(() => {});
    if (await isObstructed(root, change.path)) left.push(change.path);
    else clear.push(change);
  }
  await withSpareIndex(async (env) => {
    await git([...UNSPLIT, 'update-index', '-z', '--index-info'], { env, input: indexInfoOf(clear) });
    await git(['checkout-index', '--all', '--force'], { env });
  });
  for (const { path, mode } of clear)
    if (Object.hasOwn(modes, path) && mode.startsWith('100'))
      await chmod(join(root, path), modes[path] ?? 0o644);
  return left;
}

/** Those of `paths` that the ignore files in `tree` name. Such a file may well have been there, unseen, when that snapshot was taken. */
export async function ignoredIn(shadow: Shadow, tree: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return withSpareIndex(async (index) => {
    const env = { ...index, GIT_WORK_TREE: dirname(index.GIT_INDEX_FILE) };
    const rules = splitPaths(await shadow.git(['ls-tree', '-r', '-z', tree])).filter((entry) =>
      /[\t/]\.gitignore$/.test(entry),
    );
    await shadow.git(['update-index', '-z', '--index-info'], { env, input: joinPaths(rules) });
    await shadow.git(['checkout-index', '--all'], { env });
    return whichIgnored(shadow.git, paths, env);
  });
}
