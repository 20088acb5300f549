import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { Database } from '../journal/database.ts';
import { LibraryService } from './library-service.ts';

if (parentPort)
  expose(new LibraryService(new Database(String(workerData), 'readOnly')), nodeEndpoint(parentPort));
