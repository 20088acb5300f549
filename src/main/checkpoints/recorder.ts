import type { SessionID, TurnID } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import type { Journal } from '../journal/journal.ts';
import { type Action, type Actions, type Edit, realPathOf } from './actions.ts';
import { type FilesCheckpoint, type FolderCheckpoint, idsOf, readCheckpoints } from './checkpoint.ts';
import { evidenceFor } from './evidence.ts';
import { ABSENT, type FileState, infoOf, parentsOf } from './file-state.ts';
import { stateBefore } from './missed-edit.ts';
import { countFiles, netChanges } from './net-changes.ts';
import type { Snapshot } from './snapshot.ts';
import type { StoredFolder, Stores } from './stores.ts';

export interface RecorderDependencies {
  readonly stores: Stores;
  readonly actions: Actions;
  readonly journal: Pick<Journal, 'addCheckpoint' | 'checkpoints'>;
  readonly environment: () => Promise<Environment>;
}

export interface Scan {
  readonly folder: string;
  readonly snapshot: Snapshot;
  readonly startedAt: number;
  readonly endedAt: number;
}

/** Takes one chat's checkpoints, and stores each with the evidence of who made the changes that it shows. */
export class Recorder {
  readonly #chatID: SessionID;
  readonly #dependencies: RecorderDependencies;
  /** Resolves once the journal has the chat's turns. */
  readonly #flush: () => Promise<void>;
  #last: Scan | null = null;

  constructor(chatID: SessionID, dependencies: RecorderDependencies, flush: () => Promise<void>) {
    this.#chatID = chatID;
    this.#dependencies = dependencies;
    this.#flush = flush;
  }

  scan(folder: string): Promise<Scan> {
    return this.#dependencies.stores.use(folder, async (stored) => {
      const startedAt = Date.now();
      return { folder, snapshot: await stored.scan(), startedAt, endedAt: Date.now() };
    });
  }

  /** One call at a time. */
  recordFolder(
    turnID: TurnID,
    given: Scan,
    fields: Pick<FolderCheckpoint, 'when' | 'isLate'>,
  ): Promise<void> {
    const { stores, actions, environment } = this.#dependencies;
    const { folder } = given;
    const last = this.#last?.folder === folder ? this.#last : null;
    const scan = last && last.startedAt > given.startedAt ? last : given;
    const { snapshot } = scan;
    return stores.use(folder, async (stored) => {
      const since = last?.startedAt ?? scan.startedAt;
      const interval = { chatID: this.#chatID, since, actions: actions.between(since, scan.endedAt) };
      const followsCommand = interval.actions.some(({ chatID, paths }) => chatID === this.#chatID && !paths);
      const isChanged = last?.snapshot.tree !== snapshot.tree || last.snapshot.manifest !== snapshot.manifest;
      if (isChanged || followsCommand || fields.when === 'start' || fields.when === 'end') {
        // The last checkpoint may have been dropped to keep within the budget.
        const compared =
          last && interval.actions.length > 0
            ? await stored.reader.compare(last.snapshot, snapshot).catch(() => null)
            : null;
        const paths = compared?.changes.map(({ path }) => path) ?? [];
        const evidence = await evidenceFor(paths, interval, await environment());
        await this.#store(stored, turnID, {
          type: 'folder',
          folder,
          snapshot,
          ...fields,
          followsCommand,
          ...evidence,
        });
      }
      this.#last = scan;
    });
  }

  /** Saves the files that an edit is about to change, and notes them in `action`. False if the edit came first. */
  async recordBefore(turnID: TurnID, action: Action, edits: readonly Edit[]): Promise<boolean> {
    const { folder, paths } = action;
    const named = await pathsOf(folder, edits);
    for (const path of named) {
      paths?.add(path);
      for (const parent of parentsOf(path)) {
        if (await infoOf(parent)) break;
        paths?.add(parent);
      }
    }
    return this.#dependencies.stores.use(folder, async (stored) => {
      const files = await saveAll(stored, paths);
      const infos = await Promise.all(named.map(infoOf));
      const hasMoved = !infos[0] && edits[0]?.change.type === 'patch';
      const hasBegun = infos.some((info) => info && info.ctimeMs >= action.startedAt);
      if (action.startedAt !== Infinity && (hasMoved || hasBegun)) return false;
      await this.#recordFiles(stored, turnID, files, Date.now());
      return true;
    });
  }

  /** `missed` is the edit, if its file was not saved in time. */
  recordAfter(turnID: TurnID, action: Action, missed: Edit | undefined): Promise<void> {
    const { folder, paths, startedAt } = action;
    return this.#dependencies.stores.use(folder, async (stored) => {
      const named = await pathsOf(folder, missed ? [missed] : []);
      for (const path of named) paths?.add(path);
      const files = await saveAll(stored, paths);
      const [path, destination] = named;
      if (missed && path) {
        const after = files.find((file) => file.path === (destination ?? path))?.state ?? ABSENT;
        const known = await this.#lastKnown(stored, path);
        const before = [
          { path, state: await stateBefore(stored.store, { ...missed, path }, startedAt, after, known) },
        ];
        if (destination)
          before.push({ path: destination, state: (await this.#lastKnown(stored, destination)) ?? ABSENT });
        await this.#store(stored, turnID, { type: 'files', folder, files: before, causes: [] });
      }
      await this.#recordFiles(stored, turnID, files, startedAt - 1);
    });
  }

  async countChanges(turnID: TurnID, folder: string): Promise<number> {
    const { stores, journal } = this.#dependencies;
    const checkpoints = await readCheckpoints(journal, this.#chatID, { only: turnID }, folder);
    return stores.use(folder, async (stored) => countFiles(await netChanges(stored, checkpoints)));
  }

  async #lastKnown({ folder, reader }: StoredFolder, path: string): Promise<FileState | null> {
    return this.#last?.folder === folder ? reader.stateAt(this.#last.snapshot, path) : null;
  }

  async #recordFiles(
    stored: StoredFolder,
    turnID: TurnID,
    files: FilesCheckpoint['files'],
    since: number,
  ): Promise<void> {
    const { actions, environment } = this.#dependencies;
    const interval = { chatID: this.#chatID, since, actions: actions.between(since, Date.now()) };
    const paths = files.map(({ path }) => path);
    const { causes } = await evidenceFor(paths, interval, await environment());
    await this.#store(stored, turnID, { type: 'files', folder: stored.folder, files, causes });
  }

  async #store(
    { store }: StoredFolder,
    turnID: TurnID,
    checkpoint: FolderCheckpoint | FilesCheckpoint,
  ): Promise<void> {
    await Promise.all([store.keep(this.#chatID, idsOf(checkpoint)), this.#flush()]);
    await this.#dependencies.journal.addCheckpoint(this.#chatID, turnID, JSON.stringify(checkpoint));
  }
}

function pathsOf(folder: string, edits: readonly Edit[]): Promise<string[]> {
  const given = edits.flatMap(({ path, change }) =>
    change.type === 'patch' && change.movesTo ? [path, change.movesTo] : path,
  );
  return Promise.all(given.map((path) => realPathOf(folder, path)));
}

async function saveAll({ store }: StoredFolder, paths: Action['paths']): Promise<FilesCheckpoint['files']> {
  return Array.from(await store.saveFiles([...(paths ?? [])]), ([path, state]) => ({ path, state }));
}
