import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Journal } from './journal.ts';
import type { JournalStore } from './store.ts';
// oxlint-disable-next-line import/default -- the bundler makes this module's default its built path
import workerPath from './worker.ts?modulePath';
export const startJournal = (path: string): Journal =>
  wrap<JournalStore>(nodeEndpoint(new Worker(workerPath, { workerData: path })));
