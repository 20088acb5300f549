/* oxlint-disable import/default -- the bundler makes each module's default its built path */
import type { DataFolder } from '../data-folder.ts';
import type { LibraryService } from '../library/library-service.ts';
import libraryPath from '../library/worker.ts?modulePath';
import type { SearchService } from '../search/search-service.ts';
import searchPath from '../search/worker.ts?modulePath';
import { onDemandWorker, type Use } from '../workers/on-demand-worker.ts';

const WORKER_IDLE_MS = 3000;
/** Someone who has searched is likely to again. */
const READER_IDLE_MS = 60_000;

export interface Threads {
  readonly library: Use<LibraryService>;
  readonly searchReader: Use<SearchService>;
  readonly searchWriter: Use<SearchService>;
}

export function threadsFor({ journal, searchIndex: index }: DataFolder): Threads {
  return {
    library: onDemandWorker(libraryPath, journal, WORKER_IDLE_MS),
    searchReader: onDemandWorker(searchPath, { journal, index }, READER_IDLE_MS),
    searchWriter: onDemandWorker(searchPath, { journal, index }, WORKER_IDLE_MS),
  };
}
