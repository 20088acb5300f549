import type { HeadState } from '../../preload/changes.ts';
import { splitPaths, SUBMODULE_MODE } from './git.ts';
import { operationIn } from './operation.ts';
import { type Repository, withinFolder } from './repository.ts';

const NO_FILE = '000000';

/** One path that `git status` names. */
export interface StatusEntry {
  readonly path: string;
  /** Where a commit would take it from. Null if it would delete it. */
  readonly source: 'disk' | 'index' | null;
  readonly isInHead: boolean;
  readonly isUntracked?: boolean;
  readonly isStaged?: boolean;
  readonly isConflicted?: boolean;
  readonly isSubmodule?: boolean;
  readonly stagedID?: string;
}

export interface Status {
  readonly head: HeadState;
  /** Untracked files in the chat's folder, and tracked ones anywhere. */
  readonly entries: readonly StatusEntry[];
  /** What has changed inside these is not for this repository to commit. */
  readonly dirtySubmodules: readonly string[];
}

export async function readStatus(repository: Repository): Promise<Status> {
  const { git } = repository;
  const [tracked, untracked, operation] = await Promise.all([
    git([
      'status',
      '--porcelain=v2',
      '-z',
      '--branch',
      '--no-ahead-behind',
      '--no-renames',
      '--untracked-files=no',
      '--ignore-submodules=none',
    ]),
    git(['ls-files', '-z', '--others', '--exclude-standard', ...withinFolder(repository)]),
    operationIn(repository),
  ]);

  const headers = new Map<string, string>();
  const entries = new Map<string, StatusEntry>();
  const dirtySubmodules: string[] = [];
  for (const line of splitPaths(tracked)) {
    const [kind, ...fields] = line.split(' ');
    if (kind === '#') {
      headers.set(fields[0] ?? '', fields[1] ?? '');
      continue;
    }
    const entry = kind === 'u' ? conflictOf(fields) : changeOf(fields);
    if (/^S.(M|.U)/.test(fields[1] ?? '')) dirtySubmodules.push(entry.path);
    if (entry.source !== 'index' || entry.isStaged) entries.set(entry.path, entry);
  }
  // After `git rm --cached`, a path is in both lists.
  for (const path of splitPaths(untracked))
    entries.set(path, { isInHead: false, ...entries.get(path), path, source: 'disk', isUntracked: true });

  const header = (name: string, none: string): string | null =>
    headers.get(name) === none ? null : (headers.get(name) ?? null);
  return {
    head: {
      commit: header('branch.oid', '(initial)'),
      branch: header('branch.head', '(detached)'),
      operation,
    },
    entries: [...entries.values()],
    dirtySubmodules,
  };
}

function changeOf(fields: readonly string[]): StatusEntry {
  const [letters = '', submodule = '', headMode, indexMode, diskMode, , stagedID, ...path] = fields;
  // A submodule counts as modified for any change inside it, but only its commit is recorded.
  const isAsStaged =
    letters.endsWith('.') || (submodule.startsWith('S.') && indexMode === diskMode && !letters.endsWith('A'));
  return {
    path: path.join(' '),
    source: diskMode === NO_FILE ? null : isAsStaged ? 'index' : 'disk',
    isInHead: headMode !== NO_FILE,
    isStaged: !letters.startsWith('.'),
    isSubmodule: diskMode === SUBMODULE_MODE,
    stagedID,
  };
}

function conflictOf([, , , ourMode, , diskMode, , , , ...path]: readonly string[]): StatusEntry {
  return {
    path: path.join(' '),
    source: diskMode === NO_FILE ? null : 'disk',
    isInHead: ourMode !== NO_FILE,
    isConflicted: true,
    isSubmodule: diskMode === SUBMODULE_MODE,
  };
}
