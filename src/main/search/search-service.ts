import type { Payload } from '../../preload/contract.ts';
import type { FindResult, SearchPage } from '../../preload/found.ts';
import { Database } from '../journal/database.ts';
import { Finder } from './finder.ts';
import { openIndex } from './index-file.ts';
import { Indexer } from './indexer.ts';
import { search, type SearchRequest } from './searcher.ts';

export interface SearchPaths {
  readonly journal: string;
  readonly index: string;
}

/** What a thread does for search. One thread only reads and another only writes, so that no query waits for the index. */
export class SearchService {
  readonly #paths: SearchPaths;
  readonly #journal: Database;
  readonly #finder: Finder;
  #reading: Database | undefined;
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
      return search(this.#journal, (this.#reading ??= new Database(this.#paths.index, 'readOnly')), request);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  staleChats(): string[] {
    return this.#indexer.staleChats();
  }

  index(chatID: string): void {
    this.#indexer.index(chatID);
  }

  erase(chatID: string): void {
    this.#indexer.erase(chatID);
  }

  tidy(): boolean {
    return this.#indexer.tidy();
  }

  /** Lets go of the index until it is next needed. */
  close(): void {
    this.#reading?.close();
    this.#writing?.close();
    this.#reading = this.#writing = undefined;
  }

  get #indexer(): Indexer {
    return new Indexer(this.#journal, (this.#writing ??= openIndex(this.#paths.index)));
  }
}
