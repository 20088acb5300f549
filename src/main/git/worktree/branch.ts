// The branch that Parley makes for a worktree, which the user may rename, leave or merge.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Git, literalPath, splitPaths } from '../git.ts';
import type { Repository } from '../repository.ts';

/** A squash is looked for among so many of the commits that touch one of the branch's files. */
const MAX_SQUASH_CANDIDATES = 100;

export const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** A branch's reflog goes with it through a rename, and is deleted with it. */
const markOf = (root: string): string => `branch: Created by Parley for ${encodeURI(root)}`;

/** Rejects if there is one of that name. */
export async function createBranch({ git }: Repository, name: string, root: string): Promise<void> {
  const checked = await git(['check-ref-format', '--branch', name]).catch(() => null);
  if (checked !== `${name}\n`) throw new Error(`“${name}” cannot be the name of a branch.`);
  const ref = `refs/heads/${name}`;
  if (await git(['rev-parse', '--quiet', '--verify', ref], { mayFind: true }))
    throw new Error(`A branch named “${name}” already exists.`);
  await git(['update-ref', '--create-reflog', '-m', markOf(root), ref, 'HEAD', ''], { runsHooks: true });
}

/** Null if HEAD is detached. Runs git only where the repository uses reftable. */
export async function currentBranch({ git, gitFolder }: Repository): Promise<string | null> {
  const name = /^ref: refs\/heads\/(.*)/.exec(await readFile(join(gitFolder, 'HEAD'), 'utf8'))?.[1];
  return (name === '.invalid' ? (await git(['branch', '--show-current'])).trim() : name) || null;
}

/** Newest first. */
export const reflogOf = async (git: Git, ref: string): Promise<string[]> =>
  linesOf(
    await git(['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', ref, '--']).catch(() => ''),
  );

/** The present name of the branch that `createBranch` made for this worktree. Null if it has gone, or cannot be told. */
export async function createdBranch(worktree: Repository): Promise<string | null> {
  const { git, root } = worktree;
  const marked = await git([
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%gD',
    '--fixed-strings',
    `--grep-reflog=${markOf(root)}`,
    '--branches',
  ]);
  for (const entry of linesOf(marked)) {
    const name = entry.replace(/^refs\/heads\/|@\{[^{]*$/g, '');
    const reflog = await reflogOf(git, `refs/heads/${name}`);
    if (!reflog.some((line) => line.startsWith('Branch: copied'))) return name;
  }

  // Earlier versions left no mark, but a worktree that has never switched is still on the branch that it was made with.
  const [name, moves] = [await currentBranch(worktree), await reflogOf(git, 'HEAD')];
  if (!name || moves.length === 0 || moves.some((line) => line.startsWith('checkout: '))) return null;
  return (await reflogOf(git, `refs/heads/${name}`)).at(-1) === 'branch: Created from HEAD' ? name : null;
}

/** The refs that work is merged into: the project's branch and the usual main ones, here and on each remote. */
export async function mergeTargets(project: Repository, branch: string): Promise<string[]> {
  const names = [await currentBranch(project), 'HEAD', 'main', 'master'].filter(
    (name) => name && name !== branch,
  );
  const patterns = names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]);
  const refs = linesOf(await project.git(['for-each-ref', '--format=%(refname)', ...patterns]));
  // A pattern also matches the refs below it.
  return refs.filter((ref) => names.includes(ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')));
}

/** Whether `target` has the changes of `tip` in other commits, as after a rebase or a squash. Writes no object. */
export async function hasSameChanges(git: Git, target: string, tip: string): Promise<boolean> {
  const base = (await git(['merge-base', target, tip], { mayFind: true })).trim();
  if (!base) return false;
  if (
    !(await git(['rev-list', '--max-count=1', '--cherry-pick', '--right-only', `${target}...${tip}`, '--']))
  )
    return true;

  const [path] = splitPaths(await git(['diff-tree', '-r', '-z', '--name-only', base, tip]));
  if (!path) return false;
  const patchIDs = async (args: readonly string[], input?: string): Promise<string[]> => {
    const patches = await git(['diff-tree', '--patch', '--full-index', ...args], { input });
    return linesOf(await git(['patch-id', '--stable'], { input: patches })).map((line) =>
      line.replace(/ .*/, ''),
    );
  };
  const candidates = await git([
    'rev-list',
    `--max-count=${MAX_SQUASH_CANDIDATES}`,
    `${base}..${target}`,
    '--',
    literalPath(path),
  ]);
  if (!candidates) return false;
  const [whole = ''] = await patchIDs([base, tip]);
  return (await patchIDs(['--stdin'], candidates)).includes(whole);
}

/** Returns whether it is deleted. A squashed or rebased one stays, since only it has those very commits. */
export async function deleteIfMerged(project: Repository, name: string): Promise<boolean> {
  const targets = await mergeTargets(project, name);
  if (await project.git(['rev-list', '--max-count=1', `refs/heads/${name}`, '--not', ...targets, '--']))
    return false;
  // Git still refuses one that is checked out elsewhere.
  await project.git(['branch', '--delete', '--force', '--', name]);
  return true;
}
