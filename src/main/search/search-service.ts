import type { Payload } from '../../preload/contract.ts';
import type { FindResult, SearchPage } from '../../preload/found.ts';
import { Database } from '../journal/database.ts';
import { Finder } from './finder.ts';
import { openIndex } from './index-file.ts';
import { Indexer } from './indexer.ts';
import { Searcher, type SearchRequest } from './searcher.ts';

export interface SearchPaths {
  readonly journal: string;
  readonly index: string;
}

/** What a thread does for search. One thread only reads and another only writes, so that no query waits for the index. */
export class SearchService {
  readonly #paths: SearchPaths;
  readonly #journal: Database;
  readonly #finder: Finder;
  #reading: { index: Database; searcher: Searcher } | undefined;
  #writing: Database | undefined;

  constructor(paths: SearchPaths) {
    this.#paths = paths;
    this.#journal = new Database(paths.journal, 'readOnly');
    this.#finder = new Finder(this.#journal);
  }

  find(request: Payload<'find'>): FindResult {
    return this.#finder.find(request);
  }

  search(request: SearchRequest): SearchPage {
    try {
      return this.#searcher.search(request);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  staleChats(): string[] {
    return this.#indexer.staleChats();
  }

  index(chatIDs: readonly string[]): void {
    this.#indexer.index(chatIDs);
  }

  erase(chatID: string): void {
    this.#indexer.erase(chatID);
  }

  tidy(): boolean {
    return this.#indexer.tidy();
  }

  /** Lets go of the index until it is next needed. */
  close(): void {
    this.#reading?.index.close();
    this.#writing?.close();
    this.#reading = this.#writing = undefined;
  }

  get #searcher(): Searcher {
    if (!this.#reading) {
      const index = new Database(this.#paths.index, 'readOnly');
      this.#reading = { index, searcher: new Searcher(this.#journal, index) };
    }
    return this.#reading.searcher;
  }

  get #indexer(): Indexer {
    return new Indexer(this.#journal, (this.#writing ??= openIndex(this.#paths.index)));
  }
}
