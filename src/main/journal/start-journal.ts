import { restartingWorker } from '../workers/restarting-worker.ts';
import { StorageError } from './errors.ts';
import type { Journal } from './journal.ts';
import type { JournalStore } from './store.ts';
// oxlint-disable-next-line import/default -- the bundler makes this module's default its built path
import workerPath from './worker.ts?modulePath';

export const startJournal = (path: string, logError: (error: unknown) => void): Journal =>
  restartingWorker<JournalStore>(workerPath, path, (error) => {
    logError(error);
    return new StorageError(error.message);
  });
