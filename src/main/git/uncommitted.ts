import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Trees } from '../../preload/changes.ts';
import { readRaw } from './diff.ts';
import { joinPaths, literalPath, SUBMODULE_MODE } from './git.ts';
import { baseOf, type Repository, UNSPLIT, withIndexCopy, withinFolder } from './repository.ts';

/** What changes inside these is not for this repository to commit. */
export async function changedSubmodules(repository: Repository): Promise<string[]> {
  if (!existsSync(join(repository.root, '.gitmodules'))) return [];
  const changes = readRaw(
    (
      await repository.git([
        'diff-files',
        '--raw',
        '-z',
        '--ignore-submodules=none',
        ...withinFolder(repository),
      ])
    ).split('\0'),
  );
  return changes.flatMap(({ mode, path }) => (mode === SUBMODULE_MODE ? `${path}/` : []));
}

/** The last commit, and what a commit of everything would hold. Unlike a snapshot, this goes through the user's filters, as their own diff does. */
export function uncommittedTrees(repository: Repository, skipped: readonly string[]): Promise<Trees> {
  const { git, root, prefix } = repository;
  // Git refuses a path that is inside a submodule.
  const isNested = (path: string): boolean =>
    dirname(path) !== '.' && (existsSync(join(root, dirname(path), '.git')) || isNested(dirname(path)));
  return withIndexCopy(repository, async (env) => {
    const input = joinPaths([
      prefix ? literalPath(prefix) : '.',
      ...skipped.filter((path) => !isNested(path)).map((path) => `:(top,literal,exclude)${path}`),
    ]);
    await git(
      [
        ...UNSPLIT,
        '-c',
        'core.safecrlf=false',
        'add',
        '--all',
        '--pathspec-from-file=-',
        '--pathspec-file-nul',
      ],
      { env, input },
    );
    return { from: await baseOf(repository), to: (await git([...UNSPLIT, 'write-tree'], { env })).trim() };
  });
}
