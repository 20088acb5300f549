import type { SessionID } from '@parley/agent-chat';
import { type Remote, wrap } from 'comlink';
import { request } from '../../ipc/bridge.ts';
import type { Finder } from './worker.ts';

/** Agents make files all the time, so a list that is older than this is read again. */
const FRESH_MS = 3000;
/** A large project's index holds tens of megabytes. */
const UNUSED_MS = 5 * 60_000;

interface Current {
  readonly folder: string;
  readonly worker: Worker;
  readonly finder: Remote<Finder>;
  /** Resolves to no files once the worker has died or been ended, when it would never answer. */
  readonly ended: PromiseWithResolvers<string[]>;
  /** Settles when there is a first list to search. */
  ready: Promise<void> | null;
  listedAt: number;
  timer?: number;
}

let current: Current | null = null;

function release(): void {
  clearTimeout(current?.timer);
  current?.worker.terminate();
  current?.ended.resolve([]);
  current = null;
}

/** Lists a project's files ahead of a search. Until a newer list arrives, searches use the last. */
export function prepareFiles(
  chatID: SessionID,
  folder: string,
  when: 'ifStale' | 'ifUnlisted' = 'ifStale',
): void {
  if (when === 'ifUnlisted' && current?.folder === folder) return;
  if (current?.folder !== folder) {
    release();
    const worker = new Worker(new URL('worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('error', () => current?.worker === worker && release());
    current = {
      folder,
      worker,
      finder: wrap<Finder>(worker),
      ended: Promise.withResolvers(),
      ready: null,
      listedAt: 0,
    };
  }
  const own = current;
  clearTimeout(own.timer);
  own.timer = setTimeout(release, UNUSED_MS);
  if (Date.now() - own.listedAt > FRESH_MS) {
    own.listedAt = Infinity;
    const listing = request('listFiles', { chatID })
      .then(own.finder.load, () => {}) // An untrusted or missing folder has its own message, and no files.
      .finally(() => (own.listedAt = Date.now()));
    own.ready ??= listing;
  }
}

export async function findFiles(query: string): Promise<string[]> {
  const own = current;
  if (!own) return [];
  const found = Promise.resolve(own.ready).then(() => own.finder.search(query));
  return Promise.race([found, own.ended.promise]);
}
