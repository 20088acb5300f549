import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isWithin } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import { namesIn, remove } from '../files/folders.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import { dropOldest, sizeOf } from './budget.ts';
import { FolderRules } from './folder-rules.ts';
import { STORE_BUDGET_BYTES } from './limits.ts';
import { markForPruning } from './packer.ts';
import { Scanner } from './scanner.ts';
import { type Snapshot, SnapshotReader } from './snapshot.ts';
import { Store } from './store.ts';

const TIDY_DELAY_MS = 5000;

const hashOf = (path: string): string => createHash('sha256').update(path).digest('hex').slice(0, 24);

/** A folder and the store that holds its checkpoints. */
export interface StoredFolder {
  readonly folder: string;
  readonly store: Store;
  readonly reader: SnapshotReader;
  scan(): Promise<Snapshot>;
  /** No scan runs meanwhile. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result>;
}

export interface StoresOptions {
  readonly path: string;
  readonly environment: () => Promise<Environment>;
  readonly logError: (error: unknown) => void;
  readonly budgetBytes?: number;
}

/** Every checkpoint store: one for a repository with its worktrees, or for a folder that is in none. */
export class Stores {
  readonly #options: StoresOptions;
  readonly #stores = new Map<string, Store>();
  readonly #folders = new Map<string, Promise<StoredFolder>>();
  readonly #closing = new AbortController();
  /** Stores are made and removed one at a time. */
  readonly #layout = new WorkQueue();
  #tidyTimer: NodeJS.Timeout | undefined;

  constructor(options: StoresOptions) {
    this.#options = options;
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Objects that `work` writes are safe from pruning until it ends, and from then on only if it has kept them. */
  async use<Result>(folder: string, work: (stored: StoredFolder) => Promise<Result>): Promise<Result> {
    const stored = await this.open(folder);
    return stored.store.packer.use(() => work(stored));
  }

  /** `repository` is for a folder that may no longer exist. */
  open(folder: string, repository?: Pick<Repository, 'commonFolder' | 'git'>): Promise<StoredFolder> {
    let stored = this.#folders.get(folder);
    if (stored) return stored;
    stored = this.#open(folder, repository);
    this.#folders.set(folder, stored);
    stored.catch(() => this.#folders.delete(folder));
    return stored;
  }

  async copyChat(from: string, to: string): Promise<void> {
    for (const path of await this.#paths()) {
      const refs = join(path, 'refs/chats');
      if (existsSync(join(refs, from)))
        await cp(join(refs, from), join(refs, to), { recursive: true, preserveTimestamps: true });
    }
  }

  eraseChat(chatID: string): Promise<void> {
    return this.#removeEverywhere([join('refs/chats', chatID)]);
  }

  /** For a folder that no chat uses any more. */
  forgetFolder(folder: string): Promise<void> {
    this.#folders.delete(folder);
    return this.#removeEverywhere([join('folders', hashOf(folder)), join('refs/folders', hashOf(folder))]);
  }

  tidySoon(): void {
    this.#tidyTimer ??= setTimeout(() => {
      this.tidy()
        .catch((error: unknown) => {
          if (!this.isClosed) this.#options.logError(error);
          return true;
        })
        .then((isDone) => {
          this.#tidyTimer = undefined;
          if (!isDone) this.tidySoon();
        }, this.#options.logError);
    }, TIDY_DELAY_MS).unref();
  }

  /** Prunes what was erased, and drops the oldest checkpoints while over the budget. False if a store was too busy. */
  async tidy(): Promise<boolean> {
    const { budgetBytes = STORE_BUDGET_BYTES } = this.#options;
    const stores = await Promise.all((await this.#paths()).map((path) => this.#storeAt(path)));
    do {
      for (const { packer } of stores) if (packer.needsPruning) await packer.prune();
      if (stores.some(({ packer }) => packer.needsPruning)) return false;
    } while ((await sizeOf(stores)) > budgetBytes && (await dropOldest(stores)));
    return true;
  }

  /** Ends all work at once. A checkpoint is never worth a slow quit. */
  close(): void {
    clearTimeout(this.#tidyTimer);
    this.#closing.abort();
  }

  async #open(folder: string, known?: Pick<Repository, 'commonFolder' | 'git'>): Promise<StoredFolder> {
    const env = await this.#options.environment();
    const repository = known ?? (await findRepository(folder, env).catch(() => null));
    const objectFormat = (await repository?.git(['rev-parse', '--show-object-format']))?.trim() ?? 'sha1';
    const cacheIn = (path: string): string => join(path, 'folders', hashOf(folder));
    const store = await this.#layout.run(async () => {
      // A folder stays with its store even if its repository is deleted, or made later.
      const path =
        (await this.#paths()).find((each) => existsSync(cacheIn(each))) ??
        join(this.#options.path, hashOf(repository?.commonFolder ?? folder));
      const opened = await this.#storeAt(path);
      await opened.create(objectFormat);
      await mkdir(cacheIn(path), { recursive: true });
      return opened;
    });

    const dataFolder = await realpath(dirname(this.#options.path));
    const rules = new FolderRules(folder, env, store.path);
    const scanner = new Scanner({ folder, rules, dataFolder }, store, cacheIn(store.path));
    const queue = new WorkQueue();
    const isHome = isWithin(folder, await realpath(env.HOME ?? '/').catch(() => '/'));
    return {
      folder,
      store,
      reader: new SnapshotReader(store, folder),
      scan: () =>
        isHome
          ? Promise.reject(new Error('Parley does not copy your whole home folder.'))
          : queue.run(() => scanner.scan()),
      exclusively: (work) => queue.run(work),
    };
  }

  async #paths(): Promise<string[]> {
    const paths = (await namesIn(this.#options.path)).map((name) => join(this.#options.path, name));
    return paths.filter((path) => existsSync(join(path, 'HEAD')));
  }

  async #storeAt(path: string): Promise<Store> {
    const env = await this.#options.environment();
    const store = this.#stores.get(path) ?? new Store(path, env, this.#closing.signal, () => this.tidySoon());
    this.#stores.set(path, store);
    return store;
  }

  #removeEverywhere(names: readonly string[]): Promise<void> {
    return this.#layout.run(async () => {
      for (const path of await this.#paths()) {
        if (!names.some((name) => existsSync(join(path, name)))) continue;
        for (const name of names) await remove(join(path, name));
        const users = [
          ...(await namesIn(join(path, 'refs/chats'))),
          ...(await namesIn(join(path, 'folders'))),
        ];
        if (users.length === 0) await remove(path);
        else await markForPruning(path);
      }
      this.tidySoon();
    });
  }
}
