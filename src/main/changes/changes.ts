import { relative } from 'node:path';
import type { DiffHunk, SessionID, TurnID } from '@parley/agent-chat';
import type { ChangedFile, ChangeSet, Scope, Trees } from '../../preload/changes.ts';
import type { Environment } from '../agents/environment.ts';
import type { Chats } from '../chats/chats.ts';
import {
  type Checkpoint,
  idsOf,
  idsOfChanges,
  readCheckpoints,
  type StoredRestore,
} from '../checkpoints/checkpoint.ts';
import { isFolder, type PathChange } from '../checkpoints/file-state.ts';
import { netChanges } from '../checkpoints/net-changes.ts';
import type { StoredFolder, Stores } from '../checkpoints/stores.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import type { CheckpointRange } from '../journal/checkpoints.ts';
import type { Journal } from '../journal/journal.ts';
import { describeChanges, hunksOfChange } from './stored-diff.ts';

const MAX_RESTORES = 50;

export interface ChangesDependencies {
  readonly chats: Chats;
  readonly journal: Journal;
  readonly stores: Stores;
  readonly environment: () => Promise<Environment>;
  /** Resolves once the chat's checkpoints from an earlier version have been moved over. */
  readonly migrated: (id: SessionID) => Promise<void>;
  readonly knownEdits: (id: SessionID, turnID: TurnID | null) => Promise<ChangedFile[]>;
}

/** What a chat's checkpoints say has changed. */
export class Changes {
  readonly #dependencies: ChangesDependencies;

  constructor(dependencies: ChangesDependencies) {
    this.#dependencies = dependencies;
  }

  list(id: SessionID, scope: Scope): Promise<ChangeSet> {
    return this.inStore(id, async (stored) => {
      const root = stored.folder;
      const restores = await this.restores(id);
      const changes = await this.changesIn(id, scope, stored);
      if (!changes) {
        const files = await this.#dependencies.knownEdits(id, scope.type === 'turn' ? scope.turnID : null);
        return { root, files, trees: null, skipped: [], restores };
      }
      const skipped = changes
        .filter(({ from, to }) => from.kind === 'unsaved' || to.kind === 'unsaved')
        .map(({ path, from, to }) => relative(root, path) + (isFolder(from) || isFolder(to) ? '/' : ''));
      return { root, ...(await describeChanges(stored, changes)), skipped: skipped.sort(), restores };
    });
  }

  async restores(id: SessionID): Promise<ChangeSet['restores']> {
    return (await this.#restoresOf(id)).map(({ at, count }) => ({ at, count }));
  }

  hunks(id: SessionID, trees: Trees, paths: readonly string[]): Promise<DiffHunk[]> {
    return this.inStore(id, ({ store }) => hunksOfChange(store, trees, paths));
  }

  async repositoryOf(id: SessionID): Promise<Repository> {
    const repository = await findRepository(await this.#folderOf(id), await this.#dependencies.environment());
    if (!repository) throw new Error('This folder is not in a git repository.');
    return repository;
  }

  async inStore<Result>(id: SessionID, work: (stored: StoredFolder) => Promise<Result>): Promise<Result> {
    const { stores, migrated } = this.#dependencies;
    const folder = await this.#folderOf(id);
    await migrated(id);
    return stores.use(folder, work);
  }

  /** Null where the scope has no checkpoints, or no longer has them. */
  async changesIn(id: SessionID, scope: Scope, stored: StoredFolder): Promise<PathChange[] | null> {
    if (scope.type === 'restore') return this.#changesOfRestore(id, scope.at, stored);
    if (scope.type === 'uncommitted') return null;
    if (scope.type === 'chat') {
      const all = await this.checkpointsUpToNow(id, 'all', stored);
      return all && netChanges(stored, all);
    }
    const range = { only: scope.turnID };
    const ofTurn = await readCheckpoints(this.#dependencies.journal, id, range, stored.folder);
    const isOver = ofTurn.some(isEnd);
    const all = isOver ? await whole(ofTurn, stored) : await this.checkpointsUpToNow(id, range, stored);
    return all && netChanges(stored, all.slice(0, all.findLastIndex(isEnd) + 1 || undefined));
  }

  /** Null if the range had no checkpoint before this call, or has lost some to the budget. */
  async checkpointsUpToNow(
    id: SessionID,
    range: CheckpointRange,
    stored: StoredFolder,
  ): Promise<Checkpoint[] | null> {
    const { chats, journal } = this.#dependencies;
    const { checkpoints } = await chats.get(id);
    await checkpoints.settled;
    const earlier = await readCheckpoints(journal, id, range, stored.folder);
    if (earlier.every(isBetweenTurns)) return null;
    // Where the folder as a whole has no checkpoints, each edited file is looked at by itself.
    if (earlier.some(({ type }) => type === 'folder')) await checkpoints.update();
    return whole(await readCheckpoints(journal, id, range, stored.folder), stored);
  }

  async #changesOfRestore(
    id: SessionID,
    at: number,
    { folder, store }: StoredFolder,
  ): Promise<PathChange[] | null> {
    const restore = (await this.#restoresOf(id)).find((each) => each.at === at && each.folder === folder);
    if (!restore || !(await store.hasAll([restore.changes]))) return null;
    const changes = JSON.parse(await store.readText(restore.changes)) as PathChange[];
    return (await store.hasAll(idsOfChanges(changes))) ? changes : null;
  }

  async #restoresOf(id: SessionID): Promise<StoredRestore[]> {
    const { journal, migrated } = this.#dependencies;
    await migrated(id);
    return (await journal.restores(id, MAX_RESTORES)).map((json) => JSON.parse(json) as StoredRestore);
  }

  /** Once the folder is known to be trusted. */
  async #folderOf(id: SessionID): Promise<string> {
    const chat = await this.#dependencies.chats.get(id);
    chat.checkCanRun();
    await chat.log.flush();
    return chat.log.summary.folder;
  }
}

const isBetweenTurns = (checkpoint: Checkpoint): boolean =>
  checkpoint.type === 'folder'
    ? checkpoint.when === 'between'
    : checkpoint.causes[0]?.cause.type === 'restore';

const isEnd = (checkpoint: Checkpoint): boolean => checkpoint.type === 'folder' && checkpoint.when === 'end';

async function whole(checkpoints: Checkpoint[], { store }: StoredFolder): Promise<Checkpoint[] | null> {
  return (await store.hasAll(checkpoints.flatMap(idsOf))) ? checkpoints : null;
}
