// The commits that nothing would hold once a worktree has gone.

import type { Git } from '../git.ts';
import { linesOf, reflogOf } from './branch.ts';

export interface UnsavedCommits {
  readonly commits: readonly string[];
  readonly branches: readonly string[];
  readonly stashes: readonly string[];
}

export const SHARED_REFS = ['--branches', '--tags', '--remotes'];

async function revList(git: Git, tips: readonly string[], args: readonly string[]): Promise<string[]> {
  const input = tips.map((tip) => `${tip}\n`).join('');
  return linesOf(await git(['rev-list', '--ignore-missing', '--stdin', ...args, '--'], { input }));
}

/** HEAD, and each detached HEAD that was left behind, as `git submodule update` leaves one. */
async function headsOf(git: Git): Promise<string[]> {
  const left = (await reflogOf(git, 'HEAD')).flatMap(
    (line) => /^checkout: moving from ([\da-f]{40,}) /.exec(line)?.[1] ?? [],
  );
  return ['HEAD', ...left];
}

/** For a working tree whose repository lives on, with its branches and stashes. */
export async function detachedCommits(git: Git): Promise<UnsavedCommits> {
  const commits = await revList(git, await headsOf(git), ['--glob=refs/worktree', '--not', ...SHARED_REFS]);
  return { commits, branches: [], stashes: [] };
}

/** For a repository that goes whole. `twin` is the project's own clone of it, if there is one. */
export async function unpushedCommits(git: Git, twin: Git | null): Promise<UnsavedCommits> {
  const unpushed = await revList(git, await headsOf(git), ['--branches', '--tags', '--not', '--remotes']);
  const held = new Set(twin && unpushed.length > 0 ? await heldBy(twin, unpushed) : []);
  const commits = new Set(unpushed.filter((id) => !held.has(id)));
  const branches = linesOf(
    await git(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads']),
  )
    .map((line) => line.split(' '))
    .flatMap(([id = '', name = '']) => (commits.has(id) ? name : []));
  const stashes = await revList(git, [], ['--walk-reflogs', 'refs/stash']);
  return { commits: [...commits], branches, stashes };
}

async function heldBy(git: Git, commits: readonly string[]): Promise<string[]> {
  const found = await git(['cat-file', '--batch-check=%(objectname)'], { input: `${commits.join('\n')}\n` });
  const present = linesOf(found).filter((line) => !line.endsWith(' missing'));
  const unreachable = new Set(await revList(git, present, ['--not', 'HEAD', ...SHARED_REFS]));
  return present.filter((id) => !unreachable.has(id));
}
