import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DiffHunk, FolderSnapshot } from '@parley/agent-chat';
import { hunksOfPatch } from '@parley/agent-chat';
import type { Trees } from '../../preload/changes.ts';
import type { ChangedFile, FileStatus } from '../../preload/changes.ts';
import { type Git, joinPaths, literalPath, whichIgnored } from './git.ts';
import { isAmong } from './paths.ts';
import type { Repository } from './repository.ts';

const MAX_DIFF_CHARACTERS = 16 * 2 ** 20;
const STATUSES: Record<string, FileStatus> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface TreeEntryChange {
  readonly path: string;
  readonly oldPath: string | null;
  readonly status: FileStatus;
  readonly oldMode: string;
  readonly mode: string;
  readonly objectID: string;
}

export const indexInfoOf = (changes: readonly TreeEntryChange[]): string =>
  joinPaths(changes.map(({ mode, objectID, path }) => `${mode} ${objectID}\t${path}`));

export function readRaw(fields: string[]): TreeEntryChange[] {
  const changes: TreeEntryChange[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const [oldMode = '', mode = '', , objectID = '', letter = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? (fields[at++] ?? null) : null;
    changes.push({ path: fields[at++] ?? '', oldPath, status, oldMode, mode, objectID });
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

const rawDiff = async (
  { git, prefix }: Repository,
  trees: Trees,
  ...options: string[]
): Promise<TreeEntryChange[]> =>
  readRaw((await diffTree(git, trees, ['-z', '--raw', ...options], prefix ? [prefix] : [])).split('\0'));

/** A renamed file counts as one that went and one that came. */
export async function entriesBetween(repository: Repository, trees: Trees): Promise<TreeEntryChange[]> {
  return trees.from === trees.to ? [] : rawDiff(repository, trees);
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

/** Less the files that are missing from a snapshot only because it left them out, or because they have come to be ignored. */
export async function realChanges<Change extends { path: string; status: FileStatus }>(
  { git, root }: Repository,
  changes: readonly Change[],
  skipped: readonly string[],
): Promise<Change[]> {
  const stillThere = changes.filter(
    ({ path, status }) => status === 'deleted' && existsSync(join(root, path)),
  );
  const ignored = new Set(
    await whichIgnored(
      git,
      stillThere.map(({ path }) => path),
    ),
  );
  return changes.filter(({ path }) => !ignored.has(path) && !isAmong(skipped, path));
}

export async function countFiles(
  repository: Repository,
  before: FolderSnapshot,
  after: FolderSnapshot,
): Promise<number> {
  if (before.tree === after.tree) return 0;
  const changes = await rawDiff(repository, { from: before.tree, to: after.tree }, '--find-renames');
  return (await realChanges(repository, changes, [...before.skipped, ...after.skipped])).length;
}

export async function hunksOfFile(git: Git, trees: Trees, paths: readonly string[]): Promise<DiffHunk[]> {
  const patch = await diffTree(git, trees, ['--patch', '--find-renames'], [...paths]);
  if (patch.length > MAX_DIFF_CHARACTERS) throw new Error('This diff is over the limit of 16 MiB.');
  // A file that has become a link, or the reverse, has two patches.
  return patch.split('\ndiff --git ').flatMap(hunksOfPatch);
}
