import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Git, joinPaths, splitPaths } from '../git/git.ts';
import { folded } from '../git/paths.ts';
import { discover, type Place, TooManyFiles } from './discovery.ts';
import { type Found, infoOf, lookUp, parentsOf, permissionsOf, unsaved } from './file-state.ts';
import { formatManifest, type Manifest, parseManifest, type Snapshot, usualMode } from './snapshot.ts';
import type { Store } from './store.ts';

export const LAST_SCAN_FILE = 'last-scan.json';
const UMASK = process.umask();
/** Git may compare times in whole seconds, and then misses a `chmod` in the second that it saved the file. */
const RECENT_MS = 1100;

interface LastScan {
  readonly snapshot: Snapshot;
  readonly manifest: string;
  /** Each recent file, with its change time. */
  readonly recent: readonly [path: string, changedAt: number][];
}

/** Takes one folder's snapshots, one at a time. With a git index of its own, it reads only what has changed. */
export class Scanner {
  readonly #place: Place;
  readonly #store: Store;
  readonly #cache: string;
  readonly #git: Git;
  /** Undefined until it is read from disk, and null when the next scan starts from nothing. */
  #last: LastScan | null | undefined;
  #refusal: TooManyFiles | null = null;

  constructor(place: Place, store: Store, cache: string) {
    this.#place = place;
    this.#store = store;
    this.#cache = cache;
    this.#git = store.gitIn(place.folder, {
      GIT_WORK_TREE: place.folder,
      GIT_INDEX_FILE: join(cache, 'index'),
    });
  }

  async scan(): Promise<Snapshot> {
    if (this.#refusal) throw this.#refusal;
    try {
      return await this.#scan();
    } catch (error) {
      if (error instanceof TooManyFiles) throw (this.#refusal = error);
      // Files may have moved under the scan, or the index may be damaged. It is only a cache.
      this.#last = null;
      this.#place.rules.forgetListings();
      return this.#scan();
    }
  }

  async #scan(): Promise<Snapshot> {
    const { rules } = this.#place;
    // Going over the budget deletes the record, and prunes the objects that it names.
    if (this.#last === undefined || !existsSync(this.#recordPath)) this.#last = await this.#load();
    const isWarm = this.#last !== null;
    if (!isWarm)
      for (const name of ['index', 'index.lock']) await rm(join(this.#cache, name), { force: true });

    const haveRulesChanged = await rules.refresh();
    const { snapshot, touched } = await this.#update([]);
    if (!haveRulesChanged && !touched.some((path) => basename(path) === '.gitignore')) return snapshot;
    if (!isWarm) return snapshot;

    rules.forgetListings();
    const ignored = await rules.ignoredAmong(await this.#list('ls-files'));
    return (await this.#update([...ignored])).snapshot;
  }

  /** `dropped` are files that were saved, and are now ignored. */
  async #update(dropped: readonly string[]): Promise<{ snapshot: Snapshot; touched: string[] }> {
    const { folder } = this.#place;
    const last = this.#last;
    const startedAt = Date.now();
    const manifest: Manifest = last
      ? parseManifest(last.manifest)
      : { folders: new Map([['', 0]]), modes: new Map(), unsaved: new Map(), umask: UMASK };
    await this.#updateIndex(['--force-remove'], dropped);

    const [reported, others, knownFolders, recent] = await Promise.all([
      this.#list('diff-files', '--name-only'),
      this.#list('ls-files', '--others', '--directory'),
      lookUp(folder, [...manifest.folders.keys()]),
      this.#recentlyChanged(),
    ]);
    const folders = realFolders(knownFolders);
    const stale = [...new Set([...reported, ...recent])];
    const reachable = await lookUp(
      folder,
      stale.filter((path) => folders.has(parentOf(path))),
    );
    const changed = reachable.filter(({ info }) => info.isFile() || info.isSymbolicLink());
    // Git does not list a folder that has taken a file's place.
    const replaced = reachable.filter(({ info }) => info.isDirectory()).map(({ path }) => path);
    const roots = [...new Set([...others.map((path) => path.replace(/\/$/, '')), ...replaced])];
    await this.#checkSpelling(roots, [...changed, ...knownFolders]);

    const found = await discover(this.#place, changed, roots);
    const saved = found.files.map(({ path }) => path);
    const removed = [...new Set(stale).difference(new Set(saved))];
    await this.#updateIndex(['--force-remove'], removed);
    await this.#updateIndex(['--add', '--remove', '--replace'], saved.sort());

    // The walk has found again those folders under a root that are still to be saved.
    const walked = new Set(roots);
    for (const path of folders.keys())
      if (walked.has(path) || parentsOf(path).some((parent) => walked.has(parent))) folders.delete(path);
    for (const { path, info } of found.folders) folders.set(path, permissionsOf(info));
    for (const path of [...dropped, ...removed]) manifest.modes.delete(path);
    for (const { path, info } of found.files) {
      const isUsual = permissionsOf(info) === usualMode(Boolean(info.mode & 0o100), manifest.umask);
      if (isUsual || info.isSymbolicLink()) manifest.modes.delete(path);
      else manifest.modes.set(path, permissionsOf(info));
    }

    // Git never lists these.
    const gitFolders = [...manifest.unsaved.keys()].filter((path) => basename(path) === '.git');
    for (const { path, info } of await lookUp(folder, ['.git', ...gitFolders, ...found.gitFolders]))
      if (folders.has(parentOf(path))) found.unsaved.set(path, unsaved('repository', info));

    const touched = [...dropped, ...removed, ...saved];
    const text = formatManifest({ ...manifest, folders, unsaved: found.unsaved });
    const [tree, manifestID] = await Promise.all([
      last && touched.length === 0 ? last.snapshot.tree : this.#git(['write-tree']),
      last?.manifest === text ? last.snapshot.manifest : this.#store.saveText(text),
    ]);
    const snapshot = { tree: tree.trim(), manifest: manifestID };
    const isRecent = ([, changedAt]: [string, number]): boolean => changedAt > startedAt - RECENT_MS;
    const times = new Map(last?.recent);
    for (const path of touched) times.delete(path);
    for (const { path, info } of found.files) times.set(path, info.ctimeMs);
    this.#last = { snapshot, manifest: text, recent: [...times].filter(isRecent) };
    if (touched.length > 0 || last?.manifest !== text) await this.#save(this.#last, found.files);
    return { snapshot, touched };
  }

  async #list(...args: string[]): Promise<string[]> {
    return splitPaths(await this.#git([...args, '-z']));
  }

  async #updateIndex(options: readonly string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    // Until the scan is over the two disagree, so a crash must leave no record to trust.
    await rm(this.#recordPath, { force: true });
    await this.#git(['update-index', ...options, '-z', '--stdin'], { input: joinPaths(paths) });
  }

  async #recentlyChanged(): Promise<string[]> {
    const times = new Map(this.#last?.recent);
    const found = await lookUp(this.#place.folder, [...times.keys()]);
    return found.filter(({ path, info }) => info.ctimeMs !== times.get(path)).map(({ path }) => path);
  }

  /** Where case does not count, a renamed file still answers to its old name, and would be saved under both. */
  async #checkSpelling(roots: readonly string[], known: readonly Found[]): Promise<void> {
    const spellings = new Map(roots.map((path) => [folded(path), path]));
    for (const { path, info } of roots.length > 0 ? known : []) {
      const spelling = spellings.get(folded(path)) ?? path;
      if (spelling !== path && (await infoOf(join(this.#place.folder, spelling)))?.ino === info.ino)
        throw new Error(`${path} is now spelled ${spelling}.`);
    }
  }

  get #recordPath(): string {
    return join(this.#cache, LAST_SCAN_FILE);
  }

  #load(): Promise<LastScan | null> {
    return readFile(this.#recordPath, 'utf8')
      .then((json) => JSON.parse(json) as LastScan)
      .catch(() => null);
  }

  async #save(last: LastScan, saved: readonly Found[]): Promise<void> {
    // The next scan builds on these objects, whether or not a chat keeps them.
    const refs = join(this.#store.path, 'refs/folders', basename(this.#cache));
    await mkdir(refs, { recursive: true });
    await Promise.all(
      Object.entries(last.snapshot).map(([name, id]: [string, string]) =>
        this.#store.writeRef(join(refs, name), id),
      ),
    );
    await writeFile(this.#recordPath, JSON.stringify(last));
    this.#store.packer.wrote(
      saved.reduce((sum, { info }) => sum + info.size, 0),
      saved.length,
    );
  }
}

const parentOf = (path: string): string => (path.includes('/') ? dirname(path) : '');

/** Those that are still folders, and not reached through a link. Each comes after its parent. */
function realFolders(found: readonly Found[]): Map<string, number> {
  const folders = new Map<string, number>();
  for (const { path, info } of found)
    if (info.isDirectory() && (path === '' || folders.has(parentOf(path))))
      folders.set(path, permissionsOf(info));
  return folders;
}
