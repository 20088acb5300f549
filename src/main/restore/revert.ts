// Restores whose files the user has named: Revert file, and the undo of a restore.

import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ABSENT, isSame, type PathChange } from '../checkpoints/file-state.ts';
import type { Store } from '../checkpoints/store.ts';
import { joinPaths, literalPath, splitPaths, SUBMODULE_MODE } from '../git/git.ts';
import { headOf, type Repository, UNSPLIT, withSpareIndex } from '../git/repository.ts';
import { groupMoves } from './groups.ts';
import { type Candidate, type Plan, planOf } from './plan.ts';

/** A file that has changed again since is ticked only if `isNamed`. */
export async function planUndoing(
  store: Store,
  changes: readonly PathChange[],
  isNamed: boolean,
): Promise<Plan> {
  const states = await store.saveFiles(changes.map(({ path }) => path));
  const candidates = changes.map(({ path, from, to }): Candidate => {
    const now = states.get(path) ?? ABSENT;
    const isUntouched = isSame(now, to);
    const reason = isUntouched ? '' : 'Changed again since';
    return { path, from: now, to: from, reason, isTicked: isUntouched || isNamed };
  });
  return planOf(candidates, groupMoves(changes).groups);
}

/** How these files differ from the last commit as git would check it out, through the user's filters. */
export async function changesSinceCommit(
  store: Store,
  repository: Repository,
  names: readonly string[],
): Promise<PathChange[]> {
  const { git, root } = repository;
  const head = await headOf(repository);
  const entries = head ? splitPaths(await git(['ls-tree', '-z', head, '--', ...names.map(literalPath)])) : [];
  const isSubmodule = (name: string): boolean =>
    entries.some((entry) => entry.startsWith(SUBMODULE_MODE) && entry.endsWith(`\t${name}`));
  const files = names.filter((name) => !isSubmodule(name));

  return withSpareIndex(async (env) => {
    const checkout = join(await realpath(dirname(env.GIT_INDEX_FILE)), 'files');
    const input = joinPaths(entries.filter((entry) => /^\d+ blob /.test(entry)));
    await git([...UNSPLIT, 'update-index', '-z', '--index-info'], { env, input });
    await git([...UNSPLIT, 'checkout-index', '--all', `--prefix=${checkout}/`], { env });
    const states = await store.saveFiles(files.flatMap((name) => [join(checkout, name), join(root, name)]));
    return files.map((name) => {
      const path = join(root, name);
      const committed = states.get(join(checkout, name)) ?? ABSENT;
      const now = states.get(path) ?? ABSENT;
      // A commit knows only whether a file is executable, so a private file stays private.
      const keepsMode =
        committed.kind === 'file' && now.kind === 'file' && (committed.mode & 0o100) === (now.mode & 0o100);
      return { path, from: keepsMode ? { ...committed, mode: now.mode } : committed, to: now };
    });
  });
}
