import { existsSync } from 'node:fs';
import { cp, mkdir, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { splitPaths } from './git.ts';
import { headOf, type Repository } from './repository.ts';
import { createBranch, createdBranch, currentBranch, deleteIfMerged } from './worktree/branch.ts';

const MAX_LISTED = 200;

/** Ignored files, and not whole ignored folders, which are for the project's own tools to make again. */
export async function ignoredFiles({ git }: Repository): Promise<string[]> {
  return splitPaths(
    await git(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']),
  )
    .filter((path) => !path.endsWith('/') && basename(path) !== '.DS_Store')
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MAX_LISTED);
}

/** Returns the new worktree's twin of the chat's folder. If it rejects, the repository is as it was. */
export async function addWorktree(
  repository: Repository,
  root: string,
  branch: string,
  copied: readonly string[],
): Promise<string> {
  const { git, prefix } = repository;
  if (!(await headOf(repository)))
    throw new Error('A worktree starts from a commit, and this repository has none yet.');
  await createBranch(repository, branch, root);
  try {
    await git(['worktree', 'add', '--quiet', '--', root, branch], { runsHooks: true });
    for (const path of await ignoredFiles(repository))
      if (copied.includes(path)) await cp(join(repository.root, path), join(root, path));
    await mkdir(join(root, prefix), { recursive: true });
    return await realpath(join(root, prefix));
  } catch (error) {
    // Git clears up after a failed checkout, but not after a failed hook.
    if (existsSync(root)) await git(['worktree', 'remove', '--force', '--', root]).catch(() => {});
    await git(['branch', '--delete', '--force', '--', branch]).catch(() => {});
    throw error;
  }
}

/** The branch that Parley made for it goes too, if it is merged. Returns the branches that it leaves. */
export async function removeWorktree(
  worktree: Repository,
  project: Repository,
  isOwn: boolean,
): Promise<string[]> {
  const [current, created] = [await currentBranch(worktree), isOwn ? await createdBranch(worktree) : null];
  // Forced once, git takes files and submodules along, and still respects a lock.
  await project.git(['worktree', 'remove', '--force', '--', worktree.root]);
  const isDeleted = created !== null && (await deleteIfMerged(project, created).catch(() => false));
  return [...new Set([current, created])].flatMap((name) =>
    name && !(isDeleted && name === created) ? name : [],
  );
}
