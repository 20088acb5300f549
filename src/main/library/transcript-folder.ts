import { existsSync, watch, type FSWatcher } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { SavedTranscripts } from '@parley/agent-chat/agents';

type Pattern = readonly string[];

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** What is left of each pattern inside the folder of that name. */
const patternsInside = (patterns: readonly Pattern[], name: string): Pattern[] =>
  patterns.flatMap(([first, ...rest]) => (first === '*' || first === name ? [rest] : []));

const holdsTranscripts = (patterns: readonly Pattern[]): boolean =>
  patterns.some(({ length }) => length === 0);

/** An agent's folder of transcripts, listed and watched. It need not exist yet. */
export class TranscriptFolder {
  readonly root: string;
  readonly #saved: SavedTranscripts;
  readonly #patterns: readonly Pattern[];
  /** Given null, the folders have changed, and should be listed again. */
  readonly #changed: (path: string | null) => void;
  #watchers: FSWatcher[] = [];

  constructor(root: string, saved: SavedTranscripts, changed: (path: string | null) => void) {
    this.root = root;
    this.#saved = saved;
    this.#patterns = saved.subfolders.map((folder) => (folder === '.' ? [] : folder.split('/')));
    this.#changed = changed;
  }

  /** Whether a file is where the agent saves its own. */
  has(path: string): boolean {
    const names = relative(this.root, dirname(path)).split(sep).filter(Boolean);
    return names[0] !== '..' && holdsTranscripts(names.reduce(patternsInside, this.#patterns));
  }

  async list(): Promise<string[]> {
    const before = this.#watchers.splice(0);
    if (!existsSync(this.root)) this.#awaitRoot();
    const paths = await this.#list(this.root, this.#patterns);
    for (const watcher of before) watcher.close();
    return paths;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  async #list(folder: string, patterns: readonly Pattern[]): Promise<string[]> {
    const isTranscript = (name: string): boolean =>
      holdsTranscripts(patterns) && this.#saved.isTranscript(name);
    // Each folder is watched before it is read, so that no file falls between the two.
    this.#watch(folder, (changed) => {
      // A database is written through its log.
      const name = changed.replace(/-wal$/, '');
      if (isTranscript(name)) this.#changed(join(folder, name));
      else if (patternsInside(patterns, name).length > 0) this.#changed(null);
    });
    const names = await namesIn(folder);
    const deeper = names.flatMap((name) => {
      const inside = isTranscript(name) ? [] : patternsInside(patterns, name);
      return inside.length > 0 ? this.#list(join(folder, name), inside) : [];
    });
    return [
      ...names.filter(isTranscript).map((name) => join(folder, name)),
      ...(await Promise.all(deeper)).flat(),
    ];
  }

  #awaitRoot(): void {
    let folder = this.root;
    while (!existsSync(folder)) folder = dirname(folder);
    const [awaited] = relative(folder, this.root).split(sep);
    this.#watch(folder, (name) => name === awaited && this.#changed(null));
  }

  /** A folder that cannot be watched is still listed whenever the window gets the focus. */
  #watch(folder: string, listener: (name: string) => unknown): void {
    try {
      this.#watchers.push(
        watch(folder, { persistent: false }, (_, name) => listener(name ?? '')).on('error', () => {}),
      );
    } catch {
      // It has gone, or the system has no watches left.
    }
  }
}
