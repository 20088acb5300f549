import { joinPaths, literalPath, splitPaths } from './git.ts';
import type { Repository } from './repository.ts';

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Commits these files as they are now, with the user's hooks. Whatever else is staged stays staged. Returns the commit's short id. */
export async function commitFiles(
  { git }: Repository,
  paths: readonly string[],
  message: string,
): Promise<string> {
  const asInput = (some: readonly string[]): string => joinPaths(some.map(literalPath));
  const chosen = new Set(paths);
  const untracked = splitPaths(await git(['ls-files', '--others', '--exclude-standard', '-z'])).filter(
    (path) => chosen.has(path),
  );
  if (untracked.length > 0)
    await git(['add', '--intent-to-add', ...FROM_INPUT], { input: asInput(untracked) });
  try {
    await git(['commit', '--quiet', '--only', `--message=${message}`, ...FROM_INPUT], {
      input: asInput(paths),
      runsHooks: true,
    });
  } catch (error) {
    if (untracked.length > 0)
      await git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinPaths(untracked) });
    throw error;
  }
  return (await git(['rev-parse', '--short', 'HEAD'])).trim();
}
