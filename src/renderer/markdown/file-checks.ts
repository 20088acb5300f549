import { MAX_CHECKED_PATHS } from '../../preload/links.ts';

/** Paths are gathered this long, so that a reply that streams asks a few times a second at most. */
const GATHER_MS = 150;
const RECHECK_MS = 2000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

interface FileCheckHost {
  /** Which of the paths exist. */
  existing(paths: string[]): Promise<readonly string[]>;
  /** False while nobody could notice that a file has come or gone. */
  isWorthRechecking(): boolean;
}

/** Knows which of the paths on screen exist. It asks in batches, one at a time, and again while they stay in view. */
export class FileChecks {
  readonly #host: FileCheckHost;
  readonly #watchers = new Map<() => void, readonly string[]>();
  readonly #existing = new Set<string>();
  /** Those asked about since the last recheck. */
  readonly #checked = new Set<string>();
  #isRechecking = false;
  #isAsking = false;

  constructor(host: FileCheckHost) {
    this.#host = host;
  }

  has(path: string): boolean {
    return this.#existing.has(path);
  }

  watch(paths: readonly string[], changed: () => void): () => void {
    this.#watchers.set(changed, paths);
    if (paths.some((path) => !this.#checked.has(path))) void this.#askSoon();
    void this.#keepRechecking();
    return () => void this.#watchers.delete(changed);
  }

  async #keepRechecking(): Promise<void> {
    if (this.#isRechecking) return;
    this.#isRechecking = true;
    while (this.#watchers.size > 0) {
      await sleep(RECHECK_MS);
      if (!this.#host.isWorthRechecking()) continue;
      this.#checked.clear();
      void this.#askSoon();
    }
    this.#isRechecking = false;
  }

  async #askSoon(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    for (;;) {
      await sleep(GATHER_MS);
      const paths = [...this.#latestWatched()].filter((path) => !this.#checked.has(path));
      if (paths.length === 0) break;
      for (const path of paths) this.#checked.add(path);
      // A chat that has just been deleted has no files to link.
      this.#note(paths, new Set(await this.#host.existing(paths).catch(() => [])));
    }
    this.#isAsking = false;
  }

  #latestWatched(): Set<string> {
    const latest = new Set<string>();
    for (const paths of [...this.#watchers.values()].reverse())
      for (const path of paths) if (latest.add(path).size === MAX_CHECKED_PATHS) return latest;
    return latest;
  }

  #note(asked: readonly string[], found: ReadonlySet<string>): void {
    const changes = asked.filter((path) => found.has(path) !== this.#existing.has(path));
    for (const path of changes) if (!this.#existing.delete(path)) this.#existing.add(path);
    if (changes.length > 0) for (const changed of this.#watchers.keys()) changed();
  }
}
