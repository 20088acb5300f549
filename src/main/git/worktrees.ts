import { cp, mkdir, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { UnsavedWork } from '../../preload/worktrees.ts';
import { type Git, splitPaths } from './git.ts';
import { headOf, type Repository } from './repository.ts';

const MAX_LISTED = 200;

const listIgnored = async (git: Git): Promise<string[]> =>
  splitPaths(
    await git(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']),
  ).filter((path) => basename(path) !== '.DS_Store');

/** Ignored files, and not whole ignored folders, which are for the project's own tools to make again. */
export async function ignoredFiles({ git }: Repository): Promise<string[]> {
  return (await listIgnored(git))
    .filter((path) => !path.endsWith('/'))
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MAX_LISTED);
}

/** Returns the new worktree's twin of the chat's folder. */
export async function addWorktree(
  repository: Repository,
  root: string,
  branch: string,
  copied: readonly string[],
): Promise<string> {
  const { git, prefix } = repository;
  await git(['check-ref-format', `refs/heads/${branch}`]).catch(() =>
    Promise.reject(new Error(`“${branch}” cannot be the name of a branch.`)),
  );
  if (!(await headOf(repository)))
    throw new Error('A worktree starts from a commit, and this repository has none yet.');
  await git(['worktree', 'add', '--quiet', '-b', branch, '--', root, 'HEAD'], { runsHooks: true });
  for (const path of await ignoredFiles(repository))
    if (copied.includes(path)) await cp(join(repository.root, path), join(root, path));
  await mkdir(join(root, prefix), { recursive: true });
  return realpath(join(root, prefix));
}

export async function branchOf({ git }: Repository): Promise<string> {
  return (await git(['branch', '--show-current'])).trim();
}

/** What removing a worktree would take with it. */
export async function unsavedWork(repository: Repository, projectRoot: string): Promise<UnsavedWork> {
  const { git, root } = repository;
  const branch = await branchOf(repository);
  const [status, commits, ignored] = await Promise.all([
    git(['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=none']),
    git(['rev-list', '--count', 'HEAD', '--not', ...(branch ? [`--exclude=${branch}`] : []), '--branches']),
    listIgnored(git),
  ]);
  const isCopy = async (path: string): Promise<boolean> =>
    git([
      'diff',
      '--no-index',
      '--no-ext-diff',
      '--quiet',
      '--',
      join(root, path),
      join(projectRoot, path),
    ]).then(
      () => true,
      () => false,
    );
  const files = splitPaths(status).map((entry) => entry.slice(3));
  for (const path of ignored) if (path.endsWith('/') || !(await isCopy(path))) files.push(path);
  return { files, commitCount: Number(commits), branch };
}

/** `branch` goes too, but only if git finds it merged. */
export async function removeWorktree(
  worktree: Repository,
  project: Repository,
  branch: string | null,
): Promise<void> {
  await project.git(['worktree', 'remove', '--force', '--force', '--', worktree.root]);
  if (branch) await project.git(['branch', '--delete', '--', branch]).catch(() => {});
}
