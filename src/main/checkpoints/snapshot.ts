import { join, relative } from 'node:path';
import { isWithin } from '@parley/agent-chat';
import { entriesBetween } from '../git/diff.ts';
import { splitPaths } from '../git/git.ts';
import { ABSENT, type FileState, isSame, parentsOf, type PathChange, type Unsaved } from './file-state.ts';
import type { Store } from './store.ts';

/** A folder at one moment, as two objects in its store. Paths in both are relative to the folder. */
export interface Snapshot {
  readonly tree: string;
  readonly manifest: string;
}

/** What a git tree cannot say. */
export interface Manifest {
  /** Every folder's permissions, empty folders included. */
  readonly folders: Map<string, number>;
  /** The permissions of files that do not have the usual ones. */
  readonly modes: Map<string, number>;
  readonly unsaved: Map<string, Unsaved>;
  readonly umask: number;
}

const LINK_MODE = '120000';

export const usualMode = (isExecutable: boolean, umask: number): number =>
  (isExecutable ? 0o777 : 0o666) & ~umask;

export function formatManifest({ folders, modes, unsaved, umask }: Manifest): string {
  const sorted = (map: Map<string, unknown>): unknown[] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify({ folders: sorted(folders), modes: sorted(modes), unsaved: sorted(unsaved), umask });
}

export function parseManifest(json: string): Manifest {
  const stored = JSON.parse(json) as Manifest;
  const { folders, modes, unsaved, umask } = stored;
  return { folders: new Map(folders), modes: new Map(modes), unsaved: new Map(unsaved), umask };
}

interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

/** Null for a path inside a folder that the snapshot did not look into. */
function stateOf(manifest: Manifest, path: string, entry: TreeEntry | undefined): FileState | null {
  if (entry?.mode === LINK_MODE) return { kind: 'link', id: entry.id };
  if (entry) {
    const mode = manifest.modes.get(path) ?? usualMode(entry.mode.endsWith('755'), manifest.umask);
    return { kind: 'file', id: entry.id, mode };
  }
  const mode = manifest.folders.get(path);
  if (mode !== undefined) return { kind: 'folder', mode };
  const isHidden =
    /(^|\/)\.git\//.test(path) || parentsOf(path).some((parent) => manifest.unsaved.get(parent)?.isFolder);
  return manifest.unsaved.get(path) ?? (isHidden ? null : ABSENT);
}

function differingKeys<Value>(a: Map<string, Value>, b: Map<string, Value>): string[] {
  if (a === b) return [];
  const differs = (key: string): boolean => JSON.stringify(a.get(key)) !== JSON.stringify(b.get(key));
  return [...a.keys().filter((key) => !b.has(key)), ...b.keys().filter(differs)];
}

/** Reads the snapshots of one folder. */
export class SnapshotReader {
  readonly #store: Store;
  readonly #folder: string;
  #manifests = new Map<string, Promise<Manifest>>();

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.#folder = folder;
  }

  manifestOf({ manifest: id }: Snapshot): Promise<Manifest> {
    const manifest = this.#manifests.get(id) ?? this.#store.readText(id).then(parseManifest);
    // Snapshots are compared in order, so only the last few are asked for again.
    this.#manifests = new Map([...[...this.#manifests].slice(-2), [id, manifest]]);
    return manifest;
  }

  /** Null for a path that the snapshot cannot see. */
  async stateAt(snapshot: Snapshot, path: string): Promise<FileState | null> {
    if (!isWithin(this.#folder, path)) return null;
    const name = relative(this.#folder, path);
    const entries = await this.#entriesOf(snapshot, `:(literal)${name}`);
    return stateOf(await this.manifestOf(snapshot), name, entries.get(name));
  }

  /** Whether the snapshot would hold a file at this path. */
  async covers(snapshot: Snapshot, path: string): Promise<boolean> {
    if (!isWithin(this.#folder, path)) return false;
    const state = stateOf(await this.manifestOf(snapshot), relative(this.#folder, path), undefined);
    return state !== null && state.kind !== 'unsaved';
  }

  /** `hidden` has the files that the later snapshot cannot see, because their folder has become ignored. */
  async compare(before: Snapshot, after: Snapshot): Promise<{ changes: PathChange[]; hidden: string[] }> {
    const changes: PathChange[] = [];
    const hidden: string[] = [];
    if (before.tree === after.tree && before.manifest === after.manifest) return { changes, hidden };
    const [earlier, later, { removed, added, origins }] = await Promise.all([
      this.manifestOf(before),
      this.manifestOf(after),
      this.#compareTrees(before, after),
    ]);

    const modeOnly = differingKeys(earlier.modes, later.modes).filter(
      (path) => !removed.has(path) && !added.has(path),
    );
    const unchanged = modeOnly.length > 0 ? await this.#entriesOf(after) : undefined;
    const paths = new Set([
      ...removed.keys(),
      ...added.keys(),
      ...modeOnly,
      ...differingKeys(earlier.folders, later.folders),
      ...differingKeys(earlier.unsaved, later.unsaved),
    ]);
    for (const name of paths) {
      const isInDiff = removed.has(name) || added.has(name);
      const from = stateOf(earlier, name, (isInDiff ? removed : unchanged)?.get(name));
      const to = stateOf(later, name, (isInDiff ? added : unchanged)?.get(name));
      const path = join(this.#folder, name);
      const origin = origins.get(name);
      if (!to) hidden.push(path);
      else if (from && !isSame(from, to))
        changes.push({ path, from, to, ...(origin && { movedFrom: join(this.#folder, origin) }) });
    }
    return { changes, hidden };
  }

  async #compareTrees(before: Snapshot, after: Snapshot) {
    const removed = new Map<string, TreeEntry>();
    const added = new Map<string, TreeEntry>();
    const origins = new Map<string, string>();
    const entries = await entriesBetween(
      this.#store.git,
      { from: before.tree, to: after.tree },
      '--find-renames',
    );
    for (const { path, oldPath, status, oldMode, oldObjectID, mode, objectID } of entries) {
      if (status !== 'added') removed.set(oldPath ?? path, { mode: oldMode, id: oldObjectID });
      if (status !== 'deleted') added.set(path, { mode, id: objectID });
      if (oldPath) origins.set(path, oldPath);
    }
    return { removed, added, origins };
  }

  async #entriesOf({ tree }: Snapshot, ...pathspecs: string[]): Promise<Map<string, TreeEntry>> {
    const lines = splitPaths(await this.#store.git(['ls-tree', '-r', '-z', tree, '--', ...pathspecs]));
    return new Map(
      lines.map((line) => {
        const [mode = '', , id = ''] = line.split(/[ \t]/, 3);
        return [line.slice(line.indexOf('\t') + 1), { mode, id }];
      }),
    );
  }
}
