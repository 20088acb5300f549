import { join, resolve } from 'node:path';
import { AgentError, type SessionID, type TurnID } from '@parley/agent-chat';
import type { Payload, Result } from '../../preload/contract.ts';
import { shareFiles } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { Restored, RestoreChoice, RestorePreview, RestoreTarget } from '../../preload/restore.ts';
import type { Changes } from '../changes/changes.ts';
import type { Chats } from '../chats/chats.ts';
import {
  type FilesCheckpoint,
  idsOfChanges,
  isFolderCheckpoint,
  type StoredRestore,
} from '../checkpoints/checkpoint.ts';
import type { PathChange } from '../checkpoints/file-state.ts';
import type { StoredFolder } from '../checkpoints/stores.ts';
import { isRegenerated } from '../files/regenerated.ts';
import type { Journal } from '../journal/journal.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import { applyChanges } from './apply.ts';
import { planGoingBack } from './go-back.ts';
import { readHistory } from './history.ts';
import type { Plan } from './plan.ts';
import { changesSinceCommit, planUndoing } from './revert.ts';

export interface RestoresDependencies {
  readonly chats: Chats;
  readonly changes: Changes;
  readonly journal: Pick<Journal, 'addCheckpoint'>;
  readonly isInTerminal: (id: SessionID) => boolean;
  /** Stops the agent and makes every check. What it resolves to drops the turns. */
  readonly prepareRewind: (id: SessionID, turnID: TurnID) => Promise<() => Promise<string | null>>;
}

type FullPlan = Plan & Partial<RestorePreview>;

/** Puts files back as a checkpoint or the last commit has them, in a way that can be undone. */
export class Restores {
  readonly #dependencies: RestoresDependencies;
  readonly #applying = new WorkQueue();

  constructor(dependencies: RestoresDependencies) {
    this.#dependencies = dependencies;
  }

  /** Resolves when no restore is halfway through the files. */
  get settled(): Promise<void> {
    return this.#applying.settled;
  }

  /** Null where there is no checkpoint to go back to. */
  preview(id: SessionID, target: RestoreTarget): Promise<RestorePreview | null> {
    return this.#dependencies.changes.inStore(id, async (stored) => {
      const plan = await this.#plan(id, target, stored);
      if (!plan) return null;
      const { files, unrestorable, unwatched = [], isIncomplete = false, hasHeadMoved = false } = plan;
      return { files, unrestorable, unwatched, isIncomplete, hasHeadMoved };
    });
  }

  /** Plans afresh, so a file that someone has changed since the preview is left alone. */
  restore(id: SessionID, target: RestoreTarget, choice: RestoreChoice): Promise<Restored> {
    const { chats, changes, journal } = this.#dependencies;
    return changes.inStore(id, async (stored) => {
      const { store, folder } = stored;
      const plan = await this.#plan(id, target, stored);
      if (!plan) throw new Error('There is no checkpoint to go back to.');
      const { changes: made, paths } = plan.changesFor(choice);
      const at = Date.now();
      if (made.length === 0) return { at, paths };

      return stored.exclusively(async () => {
        this.#checkIdle(id);
        // The way back is stored before any file changes.
        const undo: StoredRestore = {
          folder,
          at,
          count: paths.length,
          changes: await store.saveText(JSON.stringify(made)),
        };
        await store.keep(id, [undo.changes, ...idsOfChanges(made)]);
        if (chats.storageError) throw new AgentError(chats.storageError);
        await journal.addCheckpoint(id, null, JSON.stringify(undo));
        await this.#applying.run(() => applyChanges(store, made));
        await this.#record(id, folder, made);
        return { at, paths };
      });
    });
  }

  /** Stops the chat's own agent first, so that all it has written is seen. Nothing changes until every check has passed. */
  async goBack(
    id: SessionID,
    { turnID, rewinds, choice }: Omit<Payload<'goBack'>, 'chatID'>,
  ): Promise<Result<'goBack'>> {
    const { chats, prepareRewind } = this.#dependencies;
    const chat = await chats.get(id);
    const rewind = rewinds ? await prepareRewind(id, turnID) : null;
    if (isAtWork(chat.log.summary)) await chat.halt(null);
    const restored = choice && (await this.restore(id, { type: 'beforeTurn', turnID }, choice));
    return { restored, brief: (await rewind?.()) ?? null };
  }

  /** Otherwise the next checkpoint would take these changes for someone else's. */
  async #record(id: SessionID, folder: string, made: readonly PathChange[]): Promise<void> {
    const { chats, journal } = this.#dependencies;
    const { lastTurnID } = (await chats.get(id)).log.head;
    const checkpoint: FilesCheckpoint = {
      type: 'files',
      folder,
      files: made.map(({ path, to }) => ({ path, state: to })),
      causes: [{ cause: { type: 'restore' }, paths: made.map(({ path }) => path) }],
    };
    if (lastTurnID) await journal.addCheckpoint(id, lastTurnID, JSON.stringify(checkpoint));
  }

  async #plan(id: SessionID, target: RestoreTarget, stored: StoredFolder): Promise<FullPlan | null> {
    const { changes } = this.#dependencies;
    if (target.type === 'beforeTurn') return this.#planGoingBack(id, target.turnID, stored);
    const { scope, paths } = target;
    if (scope.type === 'uncommitted') {
      const uncommitted = await changesSinceCommit(stored.store, await changes.repositoryOf(id), paths ?? []);
      return planUndoing(stored.store, uncommitted, true);
    }
    const named = paths && new Set(paths.map((path) => resolve(stored.folder, path)));
    const all = await changes.changesIn(id, scope, stored);
    return (
      all &&
      planUndoing(
        stored.store,
        all.filter(({ path }) => named?.has(path) ?? true),
        named !== null,
      )
    );
  }

  async #planGoingBack(id: SessionID, turnID: TurnID, stored: StoredFolder): Promise<FullPlan | null> {
    const checkpoints = await this.#dependencies.changes.checkpointsUpToNow(id, { from: turnID }, stored);
    if (!checkpoints) return null;
    const history = await readHistory(stored, checkpoints);
    const snapshots = checkpoints.filter(isFolderCheckpoint);
    const [first] = snapshots;
    const unsaved =
      first && snapshots.some(({ followsCommand }) => followsCommand)
        ? (await stored.reader.manifestOf(first.snapshot)).unsaved
        : [];
    return {
      ...(await planGoingBack(history)),
      unwatched: [...unsaved].flatMap(([name, { isFolder, why }]) =>
        isFolder && why !== 'repository' && !isRegenerated(name) ? join(stored.folder, name) : [],
      ),
      isIncomplete: first?.turnID !== turnID || first.when !== 'start' || first.isLate === true,
      hasHeadMoved: checkpoints.some(({ causes }) => causes.some(({ cause }) => cause.type === 'commit')),
    };
  }

  #checkIdle(id: SessionID): void {
    const { chats, isInTerminal } = this.#dependencies;
    const own = chats.summary(id);
    const working = chats.summaries.find(
      (chat) => own && shareFiles(own, chat) && (isAtWork(chat) || isInTerminal(chat.id)),
    );
    if (working) throw new Error(`“${working.title ?? 'New chat'}” is still at work in this folder.`);
  }
}
