// Going back must not delete a file that may be all that is left of one that no checkpoint holds.

import { basename } from 'node:path';
import { isSaved, parentsOf } from '../checkpoints/file-state.ts';
import { isRegenerated } from '../files/regenerated.ts';
import type { Change } from './history.ts';

/** One path's changes that a restore would undo. */
export type Chain = readonly [Change, ...Change[]];

const ONLY_DESTROYS = /^\s*(?:sudo\s+)?(?:rm|rmdir|unlink|truncate|git\s+rm)\s/;

const lastOf = (chain: Chain): Change => chain.at(-1) ?? chain[0];
const commandOf = ({ cause }: Change): string => (cause && 'command' in cause ? cause.command : '');

function mayCopy(change: Change, lost: Chain): boolean {
  const name = basename(lost[0].path);
  const command = commandOf(change);
  const parts = command.split(/[;&|\n]/).filter((part) => part.includes(name));
  const isRead = parts.some(
    (part) => !ONLY_DESTROYS.test(part) && part.replaceAll(/>+\s*\S+/g, '').includes(name),
  );
  const isGone = lastOf(lost).to.kind === 'absent';
  if (change.from.kind !== 'absent') return isRead && isGone;
  // A script or a pattern may have taken it without naming it.
  const wentUnexplained =
    isGone && lastOf(lost).step === change.step && parts.length === 0 && !/git\s+clean/.test(command);
  return isRead || wentUnexplained || basename(change.path).includes(name);
}

/** Why each such path must stay unless the user ticks it. `all` has the changes that are not to be undone as well. */
export function lastCopies(
  chains: readonly Chain[],
  all: readonly Change[],
  movedFolders: ReadonlySet<string>,
): Map<string, string> {
  const reasons = new Map<string, string>();
  const comingBack = new Set(chains.flatMap(([{ from }]) => (isSaved(from) ? from.id : [])));
  const lost = chains.filter(([{ path, from }]) => from.kind === 'unsaved' && !isRegenerated(path));
  const withoutSource = new Set(
    all.flatMap(({ from, to, cause, isMovedIn }) => [
      ...(isMovedIn && isSaved(to) ? [to.id] : []),
      ...(!cause && to.kind === 'absent' && isSaved(from) ? [from.id] : []),
    ]),
  );
  const stranded = new Map(
    lost.flatMap(([{ path }]) =>
      [...parentsOf(path)].flatMap((parent) =>
        movedFolders.has(parent) ? [[parent, basename(path)] as const] : [],
      ),
    ),
  );
  // Past this many, the cause is a clean build, and comparing each with each would take long.
  const suspects = lost.slice(0, 200);

  for (const chain of chains) {
    const { path, from } = chain[0];
    const { to: now } = lastOf(chain);
    const strandedName = parentsOf(path)
      .map((parent) => stranded.get(parent))
      .find(Boolean);
    if (strandedName) reasons.set(path, `Moved with ${strandedName}, which cannot be moved back`);
    if (!isSaved(now) || comingBack.has(now.id) || (isSaved(from) && from.id === now.id)) continue;
    const source = suspects.find((each) => chain.some((change) => mayCopy(change, each)));
    const isOrphan = chain.some(
      ({ to }) => isSaved(to) && withoutSource.has(to.id) && !comingBack.has(to.id),
    );
    if (source) reasons.set(path, `May be the only copy of ${basename(source[0].path)}`);
    else if (isOrphan) reasons.set(path, 'May be the only copy of a file that was moved here');
  }
  return reasons;
}
