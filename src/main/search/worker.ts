import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { SearchService, type SearchPaths } from './search-service.ts';

if (parentPort) expose(new SearchService(workerData as SearchPaths), nodeEndpoint(parentPort));
