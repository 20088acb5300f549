import { isDiagram, type Leaf } from './blocks.ts';

/** Past either, a list is cut before its next item. Past twice as much, a list or quote is cut at any block. */
const RUN_LENGTH = 2000;
const RUN_LEAVES = 50;

/** Leaves that are drawn together, as one row or as the rows of one block of code. */
export interface Run {
  readonly leaves: [Leaf, ...Leaf[]];
  /** How many of the first leaf's containers began in an earlier run. */
  readonly inherited: number;
}

export const hasOwnRows = (leaf: Leaf): boolean =>
  leaf.type === 'code' && !isDiagram(leaf) && (leaf.path.length === 0 || leaf.isLong);

export const startsBlock = ({ leaves, inherited }: Run): boolean => inherited === 0 && !leaves[0].isContinued;

function sharedDepth(a: Leaf, b: Leaf): number {
  const depth = a.path.findIndex((container, index) => container !== b.path[index]);
  return depth === -1 ? a.path.length : depth;
}

function fits({ leaves }: Run, leaf: Leaf, shared: number): boolean {
  if (shared === 0 || leaf.isContinued || hasOwnRows(leaf) || hasOwnRows(leaves[0])) return false;
  const room = leaf.path[shared]?.type === 'item' ? 1 : 2;
  return leaf.start - leaves[0].start < RUN_LENGTH * room && leaves.length < RUN_LEAVES * room;
}

export function runsOf(leaves: readonly Leaf[], inherited: number): Run[] {
  const runs: Run[] = [];
  for (const [index, leaf] of leaves.entries()) {
    const [run, previous] = [runs.at(-1), leaves[index - 1]];
    const shared = previous ? sharedDepth(previous, leaf) : inherited;
    if (run && fits(run, leaf, shared)) run.leaves.push(leaf);
    else runs.push({ leaves: [leaf], inherited: shared });
  }
  return runs;
}
