import type { Across } from '../workers/thread.ts';
import type { JournalStore } from './store.ts';

/** The store as main sees it. Calls are carried out, and answered, in the order in which they were made. */
export type Journal = Across<JournalStore>;
