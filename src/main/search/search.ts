import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import type { Payload, Progress } from '../../preload/contract.ts';
import type { FindResult, SearchAnswer } from '../../preload/found.ts';
import type { Use } from '../workers/on-demand-worker.ts';
import type { Across } from '../workers/thread.ts';
import { removeIndex } from './index-file.ts';
import type { SearchService } from './search-service.ts';
import type { SearchRequest } from './searcher.ts';

/** More chats than this are worth telling the user about. */
const MIN_SHOWN_CHATS = 5;
/** Indexing chats together takes a sixth less time than one by one. */
const CHATS_A_STEP = 10;

export interface SearchDependencies {
  readonly indexPath: string;
  readonly useReader: Use<SearchService>;
  readonly useWriter: Use<SearchService>;
  readonly logError: (error: unknown) => void;
}

/** Find and Search, and the upkeep of the index. */
export class Search extends EventEmitter<{ progress: [Progress | null]; indexed: [] }> {
  readonly #dependencies: SearchDependencies;
  #updating: Promise<void> | null = null;
  #isStale = false;
  /** Settles once there is an index to read, however incomplete. */
  readonly #opened = Promise.withResolvers<void>();
  /** The index is known to lack some of the journal. */
  #isBehind = false;
  #hasRebuilt = false;
  #isClosed = false;

  constructor(dependencies: SearchDependencies) {
    super();
    this.#dependencies = dependencies;
  }

  find(request: Payload<'find'>): Promise<FindResult> {
    return this.#dependencies.useReader((service) => service.find(request));
  }

  /** Starts the threads while the user begins to type. */
  async prepare(): Promise<void> {
    void this.update();
    await this.search({ query: '', kind: null, chatIDs: null, cursor: null, count: 1 });
  }

  async search(request: SearchRequest): Promise<SearchAnswer> {
    const run = async (): Promise<SearchAnswer> => {
      await this.#opened.promise;
      const isIndexBehind = this.#isBehind;
      return { ...(await this.#dependencies.useReader((service) => service.search(request))), isIndexBehind };
    };
    return run().catch(async (error: unknown) => {
      await this.#rebuild(error);
      await this.update();
      return run();
    });
  }

  /** Resolves when the index has all that the journal had at the call. */
  update(): Promise<void> {
    this.#isStale = true;
    return (this.#updating ??= this.#update().finally(() => (this.#updating = null)));
  }

  async erase(chatID: string): Promise<void> {
    if (!existsSync(this.#dependencies.indexPath)) return;
    await this.#dependencies.useWriter((service) => service.erase(chatID)).catch(() => this.#remove());
    void this.update();
  }

  close(): void {
    this.#isClosed = true;
  }

  async #update(): Promise<void> {
    while (this.#isStale && !this.#isClosed) {
      this.#isStale = false;
      await this.#dependencies
        .useWriter((service) => this.#indexAll(service))
        .catch((error: unknown) => this.#rebuild(error))
        .catch(this.#dependencies.logError);
      this.#opened.resolve();
      this.emit('progress', null);
    }
  }

  async #indexAll(service: Across<SearchService>): Promise<void> {
    const stale = await service.staleChats();
    this.#isBehind = stale.length > 0;
    this.#opened.resolve();
    for (let done = 0; done < stale.length; done += CHATS_A_STEP) {
      if (this.#isClosed) return;
      if (stale.length >= MIN_SHOWN_CHATS) this.emit('progress', { done, total: stale.length });
      await service.index(stale.slice(done, done + CHATS_A_STEP));
    }
    this.#isBehind = false;
    if (stale.length > 0) this.emit('indexed');
    while (!this.#isClosed && (await service.tidy()));
  }

  /** The index holds nothing of its own, so the cure for any fault in it is a new one. Once a run. */
  async #rebuild(cause: unknown): Promise<void> {
    if (this.#hasRebuilt) throw cause;
    this.#hasRebuilt = this.#isStale = true;
    this.#dependencies.logError(cause);
    await this.#remove();
  }

  async #remove(): Promise<void> {
    const { useReader, useWriter, indexPath } = this.#dependencies;
    await Promise.allSettled([useReader, useWriter].map((use) => use((service) => service.close())));
    removeIndex(indexPath);
  }
}
