import type { DiffHunk } from '@parley/agent-chat';
import { hunksOfPatch } from '@parley/agent-chat';
import type { Trees } from '../../preload/changes.ts';
import type { ChangedFile, FileStatus } from '../../preload/changes.ts';
import { type Git, joinPaths, literalPath } from './git.ts';

const MAX_DIFF_CHARACTERS = 16 * 2 ** 20;
const STATUSES: Record<string, FileStatus> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface TreeEntryChange {
  readonly path: string;
  readonly oldPath: string | null;
  readonly status: FileStatus;
  readonly oldMode: string;
  readonly mode: string;
  readonly oldObjectID: string;
  readonly objectID: string;
}

export const indexInfoOf = (changes: readonly TreeEntryChange[]): string =>
  joinPaths(changes.map(({ mode, objectID, path }) => `${mode} ${objectID}\t${path}`));

export function readRaw(fields: string[]): TreeEntryChange[] {
  const changes: TreeEntryChange[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const [oldMode = '', mode = '', oldObjectID = '', objectID = '', letter = ''] = (fields[at++] ?? '')
      .slice(1)
      .split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? (fields[at++] ?? null) : null;
    changes.push({ path: fields[at++] ?? '', oldPath, status, oldMode, mode, oldObjectID, objectID });
  }
  fields.splice(0, at);
  return changes;
}

/** Plumbing ignores most of the user's diff settings. These are the ones that it would still follow. */
const diffTree = (git: Git, { from, to }: Trees, options: string[], paths: string[] = []): Promise<string> =>
  git(
    [
      ...['diff.suppressBlankEmpty=false', 'diff.renameLimit=1000'].flatMap((setting) => ['-c', setting]),
      'diff-tree',
      '-r',
      '--ignore-submodules=none',
      ...options,
      from,
      to,
      '--',
      ...paths.map(literalPath),
    ],
    { env: { GIT_DIFF_OPTS: '' } },
  );

/** A renamed file counts as one that went and one that came, unless `options` says otherwise. */
export async function entriesBetween(
  git: Git,
  trees: Trees,
  ...options: string[]
): Promise<TreeEntryChange[]> {
  return trees.from === trees.to
    ? []
    : readRaw((await diffTree(git, trees, ['-z', '--raw', ...options])).split('\0'));
}

export async function filesBetween(git: Git, trees: Trees): Promise<ChangedFile[]> {
  const fields = (await diffTree(git, trees, ['-z', '--raw', '--find-renames', '--numstat'])).split('\0');
  let at = 0;
  return readRaw(fields).map(({ path, oldPath, status, oldMode, mode }) => {
    const [added = '', removed = ''] = (fields[at] ?? '').split('\t');
    at += oldPath === null ? 1 : 3;
    const modeChanged = oldMode !== mode && status !== 'added' && status !== 'deleted';
    return {
      path,
      oldPath,
      status,
      lines: added === '-' ? null : { added: Number(added), removed: Number(removed) },
      ...(modeChanged && { modes: [oldMode, mode] as const }),
    };
  });
}

export async function hunksOfFile(git: Git, trees: Trees, paths: readonly string[]): Promise<DiffHunk[]> {
  const patch = await diffTree(git, trees, ['--patch', '--find-renames'], [...paths]);
  if (patch.length > MAX_DIFF_CHARACTERS) throw new Error('This diff is over the limit of 16 MiB.');
  // A file that has become a link, or the reverse, has two patches.
  return patch.split('\ndiff --git ').flatMap(hunksOfPatch);
}
