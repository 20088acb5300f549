// Which changes going back to before a turn undoes, and whose they are.

import { versionOf } from '../checkpoints/file-state.ts';
import { groupMoves } from './groups.ts';
import type { Change, History } from './history.ts';
import { type Chain, lastCopies } from './last-copies.ts';
import { type Candidate, type Plan, planOf } from './plan.ts';
import { describeCause } from './reasons.ts';

const isAgents = ({ cause }: Change): boolean => cause?.type === 'edit' || cause?.type === 'command';
const mayBeAgents = ({ cause }: Change): boolean =>
  cause !== null && cause.type !== 'otherChat' && cause.type !== 'commit';

/** Changes that led back to an earlier state, as a restore does, no longer count. */
function withoutLoops(changes: readonly Change[]): Change[] {
  const kept: Change[] = [];
  for (const change of changes) {
    kept.push(change);
    const loopStart = kept.findIndex(({ from }) => versionOf(from) === versionOf(change.to));
    if (loopStart >= 0) kept.length = loopStart;
  }
  return kept;
}

/** What others did before the agent first touched the path stays. So does what only they did, between turns. */
function fromAgentsFirst(changes: readonly Change[]): readonly Change[] {
  const first = changes.find(mayBeAgents) ?? changes.find(({ isInTurn }) => isInTurn);
  return first ? changes.slice(changes.indexOf(first)) : [];
}

function candidateOf(chain: Chain, lastCopyReason: string | undefined): Candidate {
  const { path, from: then } = chain[0];
  const last = chain.at(-1) ?? chain[0];
  const foreign = chain.findLast((change) => !isAgents(change));
  const reason = foreign
    ? `${describeCause(foreign.cause)}${chain.some(isAgents) ? ', and by the agent' : ''}`
    : (lastCopyReason ?? describeCause(last.cause));
  return { path, from: last.to, to: then, reason, isTicked: !foreign && !lastCopyReason };
}

export function planGoingBack(history: History): Promise<Plan> {
  const relevant = Array.from(history.values(), fromAgentsFirst);
  const chains = relevant
    .map((changes) => fromAgentsFirst(withoutLoops(changes)))
    .filter((chain): chain is Chain => chain.length > 0)
    // An ignored file that someone else changed is no concern of this restore.
    .filter(
      (chain) =>
        chain.some(mayBeAgents) ||
        chain.every(({ from, to }) => from.kind !== 'unsaved' && to.kind !== 'unsaved'),
    );
  const { groups, movedFolders } = groupMoves(relevant.flat());
  const reasons = lastCopies(chains, [...history.values()].flat(), movedFolders);
  return planOf(
    chains.map((chain) => candidateOf(chain, reasons.get(chain[0].path))),
    groups,
  );
}
