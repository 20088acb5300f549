// Turns the changes that a restore could undo into what it will offer: which go together, and which cannot be made.

import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { RestoreChoice, RestoreFile, Unrestorable } from '../../preload/restore.ts';
import {
  type FileState,
  infoOf,
  isFolder,
  isSame,
  isSaved,
  parentsOf,
  type PathChange,
  versionOf,
} from '../checkpoints/file-state.ts';
import { Groups } from './groups.ts';
import { whyUnrestorable } from './reasons.ts';

/** `from` is what is there now, and `to` what a restore would put there. */
export interface Candidate extends PathChange {
  readonly reason: string;
  readonly isTicked: boolean;
}

export interface Plan {
  readonly files: readonly RestoreFile[];
  readonly unrestorable: readonly Unrestorable[];
  /** All that must change to restore the chosen files, and the paths of those files. */
  changesFor(choice: RestoreChoice): { changes: PathChange[]; paths: string[] };
}

const isOnlyFolder = (state: FileState): boolean => state.kind === 'folder' || state.kind === 'absent';

function effectOf({ from, to }: PathChange): RestoreFile['effect'] {
  if (to.kind === 'absent') return 'delete';
  if (from.kind === 'absent') return 'bringBack';
  const withoutMode = (state: FileState): string => `${state.kind} ${isSaved(state) && state.id}`;
  return withoutMode(from) === withoutMode(to) ? 'permissions' : 'revert';
}

/** What must go before `change` can be made: a file or link in the place of a folder, or all that a folder holds. */
async function* obstaclesTo(
  { path, from, to }: PathChange,
  isRealFolder: (path: string) => Promise<boolean | null>,
): AsyncGenerator<string> {
  if (to.kind === 'absent') return;
  // From the top, since nothing that is seen through a link counts.
  for (const parent of [...parentsOf(path)].reverse()) {
    const isReal = await isRealFolder(parent);
    if (isReal === false) yield parent;
    if (!isReal) return;
  }
  if (from.kind !== 'folder' || to.kind === 'folder') return;
  for (const entry of await readdir(path, { recursive: true, withFileTypes: true }))
    yield join(entry.parentPath, entry.name);
}

/** `groups` has the paths that a rename or swap ties together. */
export async function planOf(candidates: readonly Candidate[], groups = new Groups()): Promise<Plan> {
  const differing = candidates.filter(({ from, to }) => !isSame(from, to));
  const unrestorable: Unrestorable[] = [];
  const possible = new Map<string, Candidate>();
  for (const candidate of differing) {
    const { path, from, to } = candidate;
    const reason = whyUnrestorable(candidate);
    if (reason) unrestorable.push({ path, isFolder: isFolder(from) || isFolder(to), reason });
    else possible.set(path, candidate);
  }

  const kinds = new Map<string, boolean | null>();
  async function isRealFolder(path: string): Promise<boolean | null> {
    if (!kinds.has(path)) kinds.set(path, (await infoOf(path))?.isDirectory() ?? null);
    return kinds.get(path) ?? null;
  }
  const blocked = new Map<string, string>();
  const obstacles = new Set<string>();
  for (const candidate of possible.values())
    for await (const obstacle of obstaclesTo(candidate, isRealFolder)) {
      const { to } = possible.get(obstacle) ?? {};
      obstacles.add(obstacle);
      if (to && isOnlyFolder(to)) groups.join(candidate.path, obstacle);
      else {
        blocked.set(candidate.path, `${basename(obstacle)} is in the way`);
        break;
      }
    }

  // A folder that only comes or goes with its files needs no row of its own.
  const parents = new Set(differing.flatMap(({ path }) => [...parentsOf(path)]));
  const { implied = [], listed = [] } = Object.groupBy(possible.values(), ({ path, from, to }) =>
    parents.has(path) && isOnlyFolder(from) && isOnlyFolder(to) && from.kind !== to.kind
      ? 'implied'
      : 'listed',
  );

  const files: RestoreFile[] = [];
  for (const [group, members] of Map.groupBy(listed, ({ path }) => groups.of(path))) {
    const obstruction = members.map(({ path }) => blocked.get(path)).find(Boolean);
    const holdout = members.find(({ isTicked }) => !isTicked);
    for (const member of members) {
      const { path, from, to, isTicked } = member;
      const row = { path, isFolder: isFolder(to.kind === 'absent' ? from : to) };
      const reason =
        holdout && isTicked
          ? `Part of the same move as ${relative(dirname(path), holdout.path)}`
          : member.reason;
      if (obstruction) unrestorable.push({ ...row, reason: obstruction });
      else
        files.push({
          ...row,
          effect: effectOf(member),
          reason,
          isTicked: !holdout,
          group,
          version: versionOf(from),
        });
    }
  }

  function changesFor({ ticked, unticked }: RestoreChoice): ReturnType<Plan['changesFor']> {
    const versions = new Map(ticked.map(({ path, version }) => [path, version]));
    const refused = new Set(unticked);
    const isWanted = ({ path, isTicked, version }: RestoreFile): boolean =>
      !refused.has(path) && (isTicked || versions.get(path) === version);
    const leftGroups = new Set(files.flatMap((file) => (isWanted(file) ? [] : file.group)));
    const chosen = files.filter(({ group }) => !leftGroups.has(group));
    const paths = chosen.map(({ path }) => path);
    const chosenGroups = new Set(chosen.map(({ group }) => group));
    const chosenParents = new Set(paths.flatMap((path) => [...parentsOf(path)]));
    const leftParents = new Set(
      [...files.filter(({ group }) => leftGroups.has(group)), ...unrestorable].flatMap(({ path }) => [
        ...parentsOf(path),
      ]),
    );
    const folders = implied.filter(
      ({ path, to, isTicked }) =>
        (obstacles.has(path) && chosenGroups.has(groups.of(path))) ||
        (chosenParents.has(path) &&
          (to.kind === 'folder' || (!leftParents.has(path) && (isTicked || ticked.length > 0)))),
    );
    const changes = [...paths.flatMap((path) => possible.get(path) ?? []), ...folders];
    return { paths, changes: changes.map(({ path, from, to }) => ({ path, from, to })) };
  }

  const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);
  return { files: files.sort(byPath), unrestorable: unrestorable.sort(byPath), changesFor };
}
