import type { TurnID } from '@parley/agent-chat';
import {
  type Cause,
  type Checkpoint,
  type Evidence,
  type FolderCheckpoint,
  idsIn,
} from '../checkpoints/checkpoint.ts';
import {
  type FileState,
  infoOf,
  isSame,
  isSaved,
  type PathChange,
  stampOf,
} from '../checkpoints/file-state.ts';
import type { StoredFolder } from '../checkpoints/stores.ts';
import { isAlias } from '../git/paths.ts';

export interface Change extends PathChange {
  readonly cause: Cause | null;
  readonly turnID: TurnID | null;
  readonly isInTurn: boolean;
  /** The content came from where no checkpoint sees: an ignored file, or outside the folder. */
  readonly isMovedIn: boolean;
  /** Changes that one checkpoint saw share this number. */
  readonly step: number;
}

/** Each path's changes in order, the last of which ends in what is there now. */
export type History = ReadonlyMap<string, readonly Change[]>;

/** One path's changes that a restore would undo. */
export type Chain = readonly [Change, ...Change[]];

export const lastOf = (chain: Chain): Change => chain.at(-1) ?? chain[0];
export const isAgents = ({ cause }: Change): boolean => cause?.type === 'edit' || cause?.type === 'command';

type Circumstances = Omit<Change, 'path' | 'from' | 'to'>;

const UNSEEN: Circumstances = { cause: null, turnID: null, isInTurn: false, isMovedIn: false, step: -1 };

const causesOf = ({ causes }: Evidence): Map<string, Cause> =>
  new Map(causes.flatMap(({ cause, paths }) => paths.map((path) => [path, cause] as const)));

class HistoryBuilder {
  readonly changes = new Map<string, Change[]>();
  readonly latest = new Map<string, FileState>();

  see(path: string, state: FileState, circumstances: Circumstances): void {
    const from = this.latest.get(path);
    const changes = this.changes.get(path) ?? [];
    if (from && !isSame(from, state)) {
      changes.push({ ...circumstances, path, from, to: state });
      this.changes.set(path, changes);
    } else if (from && state.kind === 'unsaved') return;
    else {
      // The same file, and now perhaps with its content saved.
      const last = changes.pop();
      if (last) changes.push({ ...last, to: state });
    }
    this.latest.set(path, state);
  }
}

/** The last of `checkpoints` must be current. */
export async function readHistory(
  { reader, store }: StoredFolder,
  checkpoints: readonly Checkpoint[],
): Promise<History> {
  const history = new HistoryBuilder();
  /** Paths whose present state the last snapshot may not show. */
  const unsure = new Set<string>();
  let previous: FolderCheckpoint | undefined;

  for (const [step, checkpoint] of checkpoints.entries()) {
    const { turnID } = checkpoint;
    const causes = causesOf(checkpoint);
    if (checkpoint.type === 'files') {
      for (const { path, state } of checkpoint.files) {
        const cause = causes.get(path) ?? null;
        history.see(path, state, {
          cause,
          turnID,
          isInTurn: cause?.type !== 'restore',
          isMovedIn: false,
          step,
        });
        unsure.add(path);
      }
      continue;
    }
    if (previous) {
      const isInTurn = previous.when === 'start' || previous.when === 'during';
      const isCutShort = isInTurn && (checkpoint.when === 'start' || checkpoint.when === 'between');
      const hasOldTime = new Set(checkpoint.withOldTimes);
      const { changes, hidden } = await reader.compare(previous.snapshot, checkpoint.snapshot);
      const knownContent = new Set(idsIn(changes.map(({ from }) => from)));
      const deleted = changes.flatMap(({ from, to }) => (to.kind === 'absent' ? from : []));
      const onlyDeletesSaved = deleted.some(isSaved) && deleted.every(({ kind }) => kind !== 'unsaved');
      for (const { path, from, to, ...rest } of changes) {
        const isMovedIn = hasOldTime.has(path) && isSaved(to) && !knownContent.has(to.id);
        const cause = causes.get(path) ?? (isCutShort ? { type: 'interrupted' } : null);
        if (!history.latest.has(path)) history.see(path, from, UNSEEN);
        // A file that was renamed to an ignored name is looked at too, so that the rename goes back whole.
        const isRenamed = onlyDeletesSaved && hasOldTime.has(path) && from.kind === 'absent';
        const wasSaved = unsure.has(path) || isSaved(from) || isRenamed;
        history.see(path, to, { ...rest, cause, turnID, isInTurn, isMovedIn, step });
        if (to.kind === 'unsaved' && wasSaved) unsure.add(path);
        else unsure.delete(path);
      }
      for (const path of hidden) if (history.latest.has(path)) unsure.add(path);
    }
    previous = checkpoint;
  }

  for (const [path, state] of await store.saveFiles([...unsure])) history.see(path, state, UNSEEN);

  // A file that has only stopped being ignored has not changed.
  for (const [path, [first]] of history.changes) {
    if (first?.from.kind !== 'unsaved') continue;
    const info = await infoOf(path);
    if (info && stampOf(info) === first.from.stamp && !(await isAlias(path, info)))
      history.changes.delete(path);
  }
  return history.changes;
}
