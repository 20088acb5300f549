// Going back must not delete a file that may be all that is left of something that will not come back.

import { basename } from 'node:path';
import { type Copies, copiesOf } from '@parley/agent-chat';
import { isFolder, isSaved, parentsOf } from '../checkpoints/file-state.ts';
import { isRegenerated } from '../files/regenerated.ts';
import { type Chain, type Change, isAgents, lastOf } from './history.ts';

const DISPOSABLE = /\.(log|tmp|pid|o|map)$/;
/** These keep a file's old time, and leave its source where it was. */
const EXTRACTS = /\b(tar|unzip|cp|rsync|curl|wget|npm|npx)\b/;

/** Content that no checkpoint holds, or that someone else wrote, and that the agent has destroyed. */
interface Loss {
  readonly name: string;
  readonly label: string;
  readonly change: Change;
  readonly isGone: boolean;
}

const commandOf = ({ cause }: Change): string => (cause && 'command' in cause ? cause.command : '');

function unsavedLosses(chains: readonly Chain[]): Loss[] {
  return chains.flatMap((chain) => {
    const { path, from } = chain[0];
    const change = lastOf(chain);
    const isGone = change.to.kind === 'absent';
    // A folder's time changes whenever a file is added to it.
    if (from.kind !== 'unsaved' || isRegenerated(path) || DISPOSABLE.test(path) || (from.isFolder && !isGone))
      return [];
    return { name: basename(path), label: basename(path), change, isGone };
  });
}

function foreignLosses(histories: readonly (readonly Change[])[]): Loss[] {
  return histories.flatMap((changes) => {
    const change = changes.at(-1);
    const hadForeignText = changes.some((each) => !isAgents(each) && isSaved(each.to));
    if (!change || !hadForeignText || !isAgents(change) || change.to.kind !== 'absent') return [];
    const name = basename(change.path);
    return { name, label: `someone else’s changes to ${name}`, change, isGone: true };
  });
}

/** Finds the loss, if any, that a change may have copied. Each lookup is by name or step, since there may be thousands. */
function sourceFinder(
  losses: readonly Loss[],
  savedNames: ReadonlySet<string>,
): (change: Change) => string | undefined {
  const byName = new Map(losses.map((loss) => [loss.name, loss]));
  const gone = losses.filter(({ isGone }) => isGone);
  const goneByStep = Map.groupBy(gone, ({ change }) => change.step);
  const copiesByCommand = new Map<string, Copies>();
  function copiesIn(change: Change): Copies {
    const command = commandOf(change);
    const copies = copiesByCommand.get(command) ?? copiesOf(command);
    copiesByCommand.set(command, copies);
    return copies;
  }
  // The model may have read a file, written it elsewhere and then deleted it.
  const removedByTurn = new Map(
    gone
      .filter(({ name, change }) => !isFolder(change.from) && copiesIn(change).removed.has(name))
      .map((loss) => [loss.change.turnID, loss]),
  );
  const unexplainedByStep = new Map(
    Array.from(goneByStep, ([step, own]) => [
      step,
      own.find(
        ({ name, change }) =>
          !copiesIn(change).mentioned.has(name) && !/git\s+clean|\brm\s/.test(commandOf(change)),
      ),
    ]),
  );

  return (change) => {
    const name = basename(change.path);
    const isNew = change.from.kind === 'absent';
    const { flows, removed } = copiesIn(change);
    const folders = [...parentsOf(change.path)].map((parent) => basename(parent));
    for (const { sources, destinations } of flows) {
      if (!destinations.has(name) && !folders.some((folder) => destinations.has(folder))) continue;
      for (const source of sources) {
        const loss = byName.get(source);
        if (loss && (isNew || loss.isGone)) return loss.label;
        // It was outside the folder, or inside an ignored one.
        if (removed.has(source) && !savedNames.has(source)) return source;
      }
    }
    if (!isNew) return undefined;
    const removedLater = change.cause?.type === 'edit' ? removedByTurn.get(change.turnID) : undefined;
    const namesake = byName.get(name.replace(/\.[^.]+$/, ''));
    return (
      namesake ??
      unexplainedByStep.get(change.step) ??
      (removedLater && removedLater.change.step > change.step ? removedLater : undefined)
    )?.label;
  };
}

/** Why each such path must stay unless the user ticks it. `histories` also has the changes that cancel out. */
export function lastCopies(
  chains: readonly Chain[],
  histories: readonly (readonly Change[])[],
  movedFolders: ReadonlySet<string>,
): Map<string, string> {
  const all = histories.flat();
  const unsaved = unsavedLosses(chains);
  const savedNames = new Set(
    all.flatMap(({ path, from }) => (isSaved(from) || from.kind === 'folder' ? basename(path) : [])),
  );
  const sourceOf = sourceFinder([...unsaved, ...foreignLosses(histories)], savedNames);

  const comingBack = new Set(chains.flatMap(([{ from }]) => (isSaved(from) ? from.id : [])));
  const isMovedIn = (change: Change): boolean => {
    const command = commandOf(change);
    return change.isMovedIn && (!EXTRACTS.test(command) || /\b(mv|rm)\b/.test(command));
  };
  const stranded = new Map(
    unsaved.flatMap(({ name, change }) =>
      [...parentsOf(change.path)].flatMap((parent) =>
        movedFolders.has(parent) ? [[parent, name] as const] : [],
      ),
    ),
  );
  const orphans = new Set(
    all.flatMap((change) => (isSaved(change.to) && isMovedIn(change) ? change.to.id : [])),
  ).difference(comingBack);

  const reasons = new Map<string, string>();
  for (const chain of chains) {
    const { path, from } = chain[0];
    const { to: now } = lastOf(chain);
    const strandedName = parentsOf(path)
      .map((parent) => stranded.get(parent))
      .find(Boolean);
    if (strandedName) reasons.set(path, `Moved with ${strandedName}, which cannot be moved back`);
    if (!isSaved(now) || comingBack.has(now.id) || (isSaved(from) && from.id === now.id)) continue;
    const source = chain.map(sourceOf).find(Boolean);
    if (source) reasons.set(path, `May be the only copy of ${source}`);
    else if (chain.some(({ to }) => isSaved(to) && orphans.has(to.id)))
      reasons.set(path, 'May be the only copy of a file that was moved here');
  }
  return reasons;
}
