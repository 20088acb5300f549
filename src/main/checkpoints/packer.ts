import { existsSync } from 'node:fs';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { remove } from '../files/folders.ts';
import type { Git } from '../git/git.ts';
import { WorkQueue } from '../workers/work-queue.ts';

/** Loose objects are whole copies. Packing keeps only the differences between a file's versions. */
const MAX_LOOSE_BYTES = 8 * 2 ** 20;
/** A larger pack is rewritten only by pruning, so that packing stays quick as the store grows. */
const MAX_REWRITTEN_PACK_BYTES = 64 * 2 ** 20;
/** Each object takes at least a block, and a changed file brings new trees with it. */
const BYTES_AN_OBJECT = 16 * 2 ** 10;
const BYTES_BETWEEN_LOOKS = 2 ** 20;

/** Names the temporary folders in a store. Pruning removes any that a crash has left. */
export const STAGING_PREFIX = 'staging-';

const markerIn = (storePath: string): string => join(storePath, 'needs-pruning');

/** The mark is a file, so that pruning which a quit cuts short is done after the next launch. */
export const markForPruning = (storePath: string): Promise<void> => writeFile(markerIn(storePath), '');

/** Packs a store beside its users, and prunes it while it has none. */
export class Packer {
  readonly #path: string;
  readonly #git: Git;
  readonly #packed: () => void;
  readonly #work = new WorkQueue();
  #bytesSinceLook = BYTES_BETWEEN_LOOKS;
  #isPackingQueued = false;
  #userCount = 0;
  #pruning: { readonly stop: AbortController; readonly over: Promise<unknown> } | null = null;

  constructor(path: string, git: Git, packed: () => void) {
    this.#path = path;
    this.#git = git;
    this.#packed = packed;
  }

  get settled(): Promise<void> {
    return this.#work.settled;
  }

  get needsPruning(): boolean {
    return existsSync(markerIn(this.#path));
  }

  /** New objects have no ref until `work` is over, so pruning gives way to it. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#userCount++;
    try {
      this.#pruning?.stop.abort();
      await this.#pruning?.over;
      return await work();
    } finally {
      this.#userCount--;
    }
  }

  wrote(bytes: number, objectCount = 1): void {
    this.#bytesSinceLook += bytes + objectCount * BYTES_AN_OBJECT;
    if (this.#bytesSinceLook < BYTES_BETWEEN_LOOKS || this.#isPackingQueued) return;
    this.#isPackingQueued = true;
    // A store that is not packed still works, and the next write tries again.
    this.#work.run(() => this.#pack()).catch(() => {});
  }

  async sizes(): Promise<{ loose: number; packed: number }> {
    const counts = await this.#git(['count-objects', '--verbose']);
    const bytes = (name: string): number =>
      Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(counts)?.[1]) * 1024;
    return { loose: bytes('size'), packed: bytes('size-pack') };
  }

  /** Removes all that no ref keeps. The mark stays if a user gets in the way. */
  prune(): Promise<void> {
    return this.#work.run(async () => {
      if (this.#userCount > 0) return;
      const stop = new AbortController();
      const pruning = this.#prune(stop.signal);
      this.#pruning = { stop, over: pruning.catch(() => {}) };
      try {
        await pruning;
      } catch (error) {
        if (!stop.signal.aborted) throw error;
      } finally {
        this.#pruning = null;
      }
    });
  }

  async #prune(signal: AbortSignal): Promise<void> {
    for (const name of await readdir(this.#path))
      if (name.startsWith(STAGING_PREFIX)) await remove(join(this.#path, name));
    await this.#git(['repack', '-a', '-d', '-q'], { signal });
    await this.#git(['prune', '--expire=now'], { signal });
    await rm(markerIn(this.#path), { force: true });
  }

  async #pack(): Promise<void> {
    this.#isPackingQueued = false;
    this.#bytesSinceLook = 0;
    if ((await this.sizes()).loose <= MAX_LOOSE_BYTES) return;
    const packs = join(this.#path, 'objects/pack');
    const kept: string[] = [];
    for (const name of await readdir(packs))
      if (name.endsWith('.pack') && (await stat(join(packs, name))).size > MAX_REWRITTEN_PACK_BYTES)
        kept.push(`--keep-pack=${name}`);
    await this.#git(['repack', '-a', '-d', '-q', '--keep-unreachable', ...kept]);
    this.#packed();
  }
}
