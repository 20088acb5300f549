import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { Database } from './database.ts';
import { JournalStore } from './store.ts';

function open(): object {
  try {
    return new JournalStore(new Database(String(workerData)));
  } catch (error) {
    // Every call then fails with the reason.
    return new Proxy({}, { get: () => () => Promise.reject(error) });
  }
}

if (parentPort) expose(open(), nodeEndpoint(parentPort));
