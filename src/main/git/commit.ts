import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Trees } from '../../preload/changes.ts';
import { entriesBetween, indexInfoOf } from './diff.ts';
import { joinPaths, literalPath } from './git.ts';
import { baseOf, type Repository, UNSPLIT, withIndexCopy } from './repository.ts';

/**
 * Commits these files as the pane showed them, with the user's hooks. Whatever else is staged stays staged. Returns the commit's short id.
 * Not `commit --only`, which would read the files again, and so commit one that is shown as deleted but is still there.
 */
export async function commitFiles(
  repository: Repository,
  trees: Trees,
  paths: readonly string[],
  message: string,
): Promise<string> {
  const { git, gitFolder } = repository;
  if ((await baseOf(repository)) !== trees.from)
    throw new Error('There has been another commit since. Look at the changes again.');
  const wanted = new Set(paths);
  const all = await entriesBetween({ ...repository, prefix: '' }, trees);
  const chosen = all.filter(({ path }) => wanted.has(path));
  if (chosen.length < all.length && existsSync(join(gitFolder, 'MERGE_HEAD')))
    throw new Error('A merge is under way, so its commit must take all the files.');

  await withIndexCopy(repository, async (env) => {
    await git([...UNSPLIT, 'read-tree', '--reset', trees.from], { env });
    await git([...UNSPLIT, 'update-index', '-z', '--index-info'], { env, input: indexInfoOf(chosen) });
    await git([...UNSPLIT, 'commit', '--quiet', `--message=${message}`], { env, runsHooks: true });
  });
  await git(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: joinPaths(paths.map(literalPath)),
  });
  return (await git(['rev-parse', '--short', 'HEAD'])).trim();
}
