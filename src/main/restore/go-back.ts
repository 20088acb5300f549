// Which changes going back to before a turn undoes, and whose they are.

import { isSaved, versionOf } from '../checkpoints/file-state.ts';
import { groupMoves } from './groups.ts';
import { type Chain, type Change, type History, isAgents, lastOf } from './history.ts';
import { lastCopies } from './last-copies.ts';
import { type Candidate, type Plan, planOf } from './plan.ts';
import { describeCause } from './reasons.ts';

const mayBeAgents = ({ cause }: Change): boolean =>
  cause !== null && !['otherChat', 'commit', 'restore'].includes(cause.type);

/** A restore or checkout that returns a path to an earlier state also returns it to the changes that had led there. */
function withoutDetours(changes: readonly Change[]): readonly Change[] {
  const ways = new Map<string, readonly Change[]>(
    changes.slice(0, 1).map(({ from }) => [versionOf(from), []]),
  );
  let way: readonly Change[] = [];
  for (const change of changes) {
    const isDetour = change.cause?.type === 'restore' || change.cause?.type === 'commit';
    way = (isDetour && ways.get(versionOf(change.to))) || [...way, change];
    ways.set(versionOf(change.to), way);
  }
  return way;
}

/** Changes that led back to an earlier state cancel out. */
function withoutLoops(changes: readonly Change[]): Change[] {
  const kept: Change[] = [];
  for (const change of changes) {
    kept.push(change);
    const version = versionOf(change.to);
    const loopStart = kept.findIndex(({ from }) => versionOf(from) === version);
    if (loopStart >= 0) kept.length = loopStart;
  }
  return kept;
}

/** What others did before the agent first touched the path stays. So does what only they did, between turns. */
function fromAgentsFirst(changes: readonly Change[]): readonly Change[] {
  const first = changes.find(mayBeAgents) ?? changes.find(({ isInTurn }) => isInTurn);
  return first ? changes.slice(changes.indexOf(first)) : [];
}

/** An ignored file that only someone else changed is no concern of a restore. */
const isOfConcern = (chain: readonly Change[]): chain is Chain =>
  chain.some(mayBeAgents) ||
  (chain.length > 0 && chain.every(({ from, to }) => from.kind !== 'unsaved' && to.kind !== 'unsaved'));

/** `doubt` is a reason, other than who changed it, to leave the path alone. */
function candidateOf(chain: Chain, doubt: string | undefined): Candidate {
  const { path, from: then } = chain[0];
  const last = lastOf(chain);
  const foreign = chain.findLast((change) => !isAgents(change));
  const reason = foreign
    ? `${describeCause(foreign.cause)}${chain.some(isAgents) ? ', and by the agent' : ''}`
    : (doubt ?? describeCause(last.cause));
  return { path, from: last.to, to: then, reason, isTicked: !foreign && !doubt };
}

export function planGoingBack(history: History): Promise<Plan> {
  const histories = Array.from(history.values(), (changes) => fromAgentsFirst(withoutDetours(changes)));
  const chains = histories.map((changes) => fromAgentsFirst(withoutLoops(changes))).filter(isOfConcern);
  const all = histories.flat();
  const { groups, movedFolders } = groupMoves(all);
  const doubts = lastCopies(chains, histories, movedFolders);

  // A path that has come and gone has no row, but what someone else wrote there may have moved on.
  const listed = new Set(chains.map(([{ path }]) => path));
  const carrying = new Set(
    all.flatMap((change) =>
      !listed.has(change.path) && !isAgents(change) && isSaved(change.to) ? groups.of(change.path) : [],
    ),
  );
  const doubtOf = (path: string): string | undefined =>
    doubts.get(path) ??
    (carrying.has(groups.of(path)) ? 'Someone else changed it before the agent moved it' : undefined);
  return planOf(
    chains.map((chain) => candidateOf(chain, doubtOf(chain[0].path))),
    groups,
  );
}
