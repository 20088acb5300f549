import type { Stats } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { WorkQueue } from '../workers/work-queue.ts';
import { expandTilde } from './real-folder.ts';

/** Other disks and machines. A look there may hang, or contact the host that the path names. */
const MOUNTED = /^\/(?:net|nfs|afs|mnt|media|volumes|network|system\/volumes)\/[^/]+/;
const MOUNTED_ON_MACOS = /^\/home\/[^/]+/;
/** In the home folder. For these, macOS asks the user to give Parley access. */
const PRIVATE_ON_MACOS = /^(?:desktop|documents|downloads|movies|music|pictures|library\/[^/]+)(?=\/|$)/;
const MAX_LINKS_FOLLOWED = 8;

/** Where a path in a chat's text leads. */
export const resolveNamed = (folder: string, path: string): string => resolve(folder, expandTilde(path));

/** Which place a path is in, of those that a chat's text must not make Parley look into. */
export function guardedPlaceOf(path: string): string | undefined {
  const lower = path.toLowerCase();
  const onMacOS = (): RegExpExecArray | null =>
    MOUNTED_ON_MACOS.exec(lower) ?? PRIVATE_ON_MACOS.exec(relative(homedir().toLowerCase(), lower));
  return (MOUNTED.exec(lower) ?? (process.platform === 'darwin' ? onMacOS() : null))?.[0];
}

type Entry = { readonly realPath: string; readonly info: Stats } | null;

/** Looks up paths a step at a time, since `stat` would follow a link into a guarded place. */
class Lookup {
  readonly #allowedPlace: string | undefined;
  readonly #known = new Map<string, Entry>();

  constructor(allowedPlace: string | undefined) {
    this.#allowedPlace = allowedPlace;
  }

  async entryAt(path: string, linksFollowed = 0): Promise<Entry> {
    if (!this.#known.has(path))
      this.#known.set(path, await this.#read(path, linksFollowed).catch(() => null));
    return this.#known.get(path) ?? null;
  }

  async #read(path: string, linksFollowed: number): Promise<Entry> {
    const parent = path === '/' ? path : (await this.entryAt(dirname(path), linksFollowed))?.realPath;
    if (parent === undefined || linksFollowed > MAX_LINKS_FOLLOWED) return null;
    const realPath = join(parent, basename(path));
    const place = guardedPlaceOf(realPath);
    if (place !== undefined && place !== this.#allowedPlace) return null;
    const info = await lstat(realPath);
    if (!info.isSymbolicLink()) return { realPath, info };
    return this.entryAt(resolve(parent, await readlink(realPath)), linksFollowed + 1);
  }
}

/** All chats take turns, so that a disk that hangs holds up only one of Node's few file threads. */
const queue = new WorkQueue();

/** A folder counts only when written with a slash, since `test` or `build` is more often a word. */
export function existingPaths(
  folder: string,
  paths: readonly string[],
  isTrusted: boolean,
): Promise<string[]> {
  return queue.run(async () => {
    // An imported transcript can name any folder as its own.
    const lookup = new Lookup(isTrusted ? guardedPlaceOf(folder) : undefined);
    const existing: string[] = [];
    for (const path of paths) {
      const info = (await lookup.entryAt(resolveNamed(folder, path)))?.info;
      if (info?.isFile() || (info?.isDirectory() && path.includes('/'))) existing.push(path);
    }
    return existing;
  });
}
