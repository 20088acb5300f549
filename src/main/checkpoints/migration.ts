// Moves checkpoints that version 0.1 kept under refs/parley, in the user's repository, into Parley's own store.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type SessionID, type ToolDetail, type TurnID, writesOf } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import { type Git, gitIn, splitPaths } from '../git/git.ts';
import { findRepository } from '../git/repository.ts';
import type { Journal } from '../journal/journal.ts';
import type { ReleasedCheckpoints, ReleasedSnapshot } from '../journal/released-checkpoints.ts';
import { intentOf } from './actions.ts';
import {
  type Cause,
  type Evidence,
  type FolderCheckpoint,
  idsOfChanges,
  type StoredRestore,
} from './checkpoint.ts';
import { groupByCause } from './evidence.ts';
import { lookUp, permissionsOf, unsaved } from './file-state.ts';
import { formatManifest, type Snapshot, usualMode } from './snapshot.ts';
import type { StoredFolder, Stores } from './stores.ts';

export interface MigrationDependencies {
  readonly journal: Journal;
  readonly stores: Stores;
  readonly environment: () => Promise<Environment>;
  readonly logError: (error: unknown) => void;
}

interface Source {
  readonly chatID: SessionID;
  readonly stored: StoredFolder;
  /** Reads the user's repository. */
  readonly git: Git;
  /** The folder's path from the top of the working tree, with a final slash, or empty. */
  readonly prefix: string;
}

interface Row {
  readonly turnID: TurnID | null;
  readonly json: string;
}

const refsOf = (chatID: SessionID): string => `refs/parley/${chatID}/`;
const gitOf = (repository: string, env: Environment): Git => gitIn(repository, env, { GIT_DIR: repository });

/** Null if the repository no longer had it. */
async function convert(
  { chatID, stored: { store }, prefix }: Source,
  old: ReleasedSnapshot,
): Promise<Snapshot | null> {
  if (!(await store.hasAll([old.tree]))) return null;
  const subtree = await store.git(['rev-parse', '--quiet', '--verify', `${old.tree}:${prefix}`], {
    mayFind: true,
  });
  const tree = (subtree || (await store.git(['mktree']))).trim();
  const umask = process.umask();
  const nameOf = (path: string): string => path.slice(prefix.length).replace(/\/$/, '');
  const folders = splitPaths(await store.git(['ls-tree', '-r', '-d', '-z', '--name-only', tree]));
  const manifest = await store.saveText(
    formatManifest({
      umask,
      // Their permissions were not kept, so those of today stand in.
      folders: new Map([
        ...folders.map((name) => [name, usualMode(true, umask)] as const),
        ...(await lookUp(old.folder, ['', ...folders])).flatMap(({ path, info }) =>
          info.isDirectory() ? [[path, permissionsOf(info)] as const] : [],
        ),
      ]),
      modes: new Map(Object.entries(old.modes).map(([path, mode]) => [nameOf(path), mode])),
      unsaved: new Map(
        old.skipped.map((path) => [
          nameOf(path),
          { ...unsaved('missed', null), isFolder: path.endsWith('/') },
        ]),
      ),
    }),
  );
  await store.keep(chatID, [tree, manifest]);
  return { tree, manifest };
}

/** All that is known of a turn then is its tool calls, and whether it ended on another commit. */
async function evidenceOf(
  { stored: { folder }, git, prefix }: Source,
  paths: readonly string[],
  turn: { details: readonly ToolDetail[]; startedAt: number; heads: readonly (string | null)[] },
): Promise<Evidence> {
  const intents = turn.details.flatMap((detail) => intentOf({ name: '', kind: 'other' }, detail) ?? []);
  const edited = new Set(
    intents.flatMap((intent) => ('edit' in intent ? resolve(folder, intent.edit.path) : [])),
  );
  const command = intents.flatMap((intent) => ('command' in intent ? intent.command : [])).join('; ');
  const writes = writesOf(command);
  const [from, to] = turn.heads;
  const hasSwitched = from && to && from !== to && !/\bcommit\b/.test(command);
  const diff = hasSwitched
    ? await git(['diff-tree', '-r', '-z', '--name-only', from, to]).catch(() => '')
    : '';
  const brought = new Set(splitPaths(diff).map((path) => join(folder, path.slice(prefix.length))));

  function causeOf(path: string): Cause | null {
    if (brought.has(path)) return { type: 'commit', how: 'pull or checkout' };
    if (edited.has(path)) return { type: 'edit' };
    if (!command) return null;
    return { type: writes.names(path.slice(folder.length + 1)) ? 'command' : 'duringCommand', command };
  }
  const older = (await lookUp('/', paths)).filter(
    ({ info }) => info.isFile() && info.mtimeMs < turn.startedAt,
  );
  return {
    causes: groupByCause(paths.map((path) => [path, causeOf(path)])),
    withOldTimes: older.map(({ path }) => path),
  };
}

async function rowsOf(source: Source, { events, restores }: ReleasedCheckpoints): Promise<Row[]> {
  const { folder, reader, store } = source.stored;
  const rows: Row[] = [];
  const add = (turnID: TurnID | null, row: FolderCheckpoint | StoredRestore): void =>
    void rows.push({ turnID, json: JSON.stringify({ ...row, isMigrated: true }) });

  for (const [turnID, own] of Map.groupBy(events, (event) => event.turnID)) {
    const details = own.flatMap((event) => (event.type === 'toolCallInputReady' ? event.detail : []));
    const ends = own
      .filter((event) => event.type === 'checkpoint')
      .filter(({ snapshot }) => snapshot.folder === folder);
    const first = ends.findLast(({ when }) => when === 'before');
    const last = ends.find(({ when }) => when === 'after');
    const before = first && (await convert(source, first.snapshot));
    if (!first || !before) continue;
    add(turnID, { type: 'folder', folder, when: 'start', snapshot: before, causes: [] });
    const after = last && (await convert(source, last.snapshot));
    if (!last || !after) continue;
    const paths = (await reader.compare(before, after)).changes.map(({ path }) => path);
    const heads = [first.snapshot.head, last.snapshot.head];
    const evidence = await evidenceOf(source, paths, { details, startedAt: first.at, heads });
    add(turnID, { type: 'folder', folder, when: 'end', snapshot: after, ...evidence });
  }

  for (const { at, paths, ...restore } of restores.filter(({ before }) => before.folder === folder)) {
    const before = await convert(source, restore.before);
    const after = await convert(source, restore.after);
    if (!before || !after) continue;
    const restored = new Set(paths.map((path) => join(folder, path.slice(source.prefix.length))));
    const changes = (await reader.compare(before, after)).changes.filter(({ path }) => restored.has(path));
    const id = await store.saveText(JSON.stringify(changes));
    await store.keep(source.chatID, [id, ...idsOfChanges(changes)]);
    add(null, { folder, at, count: changes.length, changes: id });
  }
  return rows;
}

/** A chat whose repository is out of reach, as on a disk that is not mounted, waits for a later launch. */
export class Migration {
  readonly #dependencies: MigrationDependencies;
  readonly #chats = new Map<SessionID, Promise<void>>();

  constructor(dependencies: MigrationDependencies) {
    this.#dependencies = dependencies;
  }

  async ofAll(): Promise<void> {
    for (const id of await this.#dependencies.journal.chatsToMigrate()) await this.of(id);
  }

  of(id: SessionID): Promise<void> {
    const { stores, logError } = this.#dependencies;
    const moving =
      this.#chats.get(id) ??
      this.#move(id).catch((error: unknown) => (stores.isClosed ? undefined : logError(error)));
    this.#chats.set(id, moving);
    return moving;
  }

  /** For a chat that is being erased. */
  async discard(id: SessionID): Promise<void> {
    await this.#chats.get(id);
    this.#chats.set(id, Promise.resolve());
    const released = await this.#dependencies.journal.releasedCheckpoints(id);
    if (released)
      await this.#deleteRefs(
        id,
        released.repositories.filter((path) => existsSync(path)),
      );
  }

  async #move(chatID: SessionID): Promise<void> {
    const { journal, stores, environment } = this.#dependencies;
    const released = await journal.releasedCheckpoints(chatID);
    if (!released?.repositories.every((path) => existsSync(path))) return;
    const env = await environment();
    const snapshots = [
      ...released.events.flatMap((event) => (event.type === 'checkpoint' ? event.snapshot : [])),
      ...released.restores.map(({ before }) => before),
    ];

    const rows: Row[] = [];
    for (const [folder, repository] of new Map(
      snapshots.map((snapshot) => [snapshot.folder, snapshot.repository]),
    )) {
      const git = gitOf(repository, env);
      const prefix = (await findRepository(folder, env).catch(() => null))?.prefix ?? '';
      await stores.open(folder, { commonFolder: repository, git });
      await stores.use(folder, async (stored) => {
        const refspec = `+${refsOf(chatID)}*:refs/chats/${chatID}/*`;
        await stored.store.git([
          'fetch',
          '--quiet',
          '--no-tags',
          '--no-write-fetch-head',
          repository,
          refspec,
        ]);
        rows.push(...(await rowsOf({ chatID, stored, git, prefix }, released)));
      });
    }
    await journal.addMigrated(chatID, rows);
    await this.#deleteRefs(chatID, released.repositories);
    await journal.finishMigration(chatID);
  }

  async #deleteRefs(chatID: SessionID, repositories: readonly string[]): Promise<void> {
    for (const repository of repositories) {
      const git = gitOf(repository, await this.#dependencies.environment());
      const input = await git(['for-each-ref', '--format=delete %(refname)', refsOf(chatID)]);
      if (input) await git(['update-ref', '--stdin'], { input });
    }
  }
}
