import { existsSync, watch, type FSWatcher } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** An agent's folder of transcripts, listed and watched. It need not exist yet. */
export class TranscriptFolder {
  readonly root: string;
  readonly #isTranscript: (name: string) => boolean;
  /** Given null, the folders have changed, and should be listed again. */
  readonly #changed: (path: string | null) => void;
  #watchers: FSWatcher[] = [];

  constructor(root: string, isTranscript: (name: string) => boolean, changed: (path: string | null) => void) {
    this.root = root;
    this.#isTranscript = isTranscript;
    this.#changed = changed;
  }

  async list(): Promise<string[]> {
    const before = this.#watchers;
    this.#watchers = [];
    // Each folder is watched before it is read, so that no file falls between the two.
    this.#watchRoot();
    const projects = (await namesIn(this.root)).map((name) => join(this.root, name));
    for (const project of projects)
      this.#watch(project, (name) => this.#isTranscript(name) && this.#changed(join(project, name)));
    for (const watcher of before) watcher.close();
    const files = projects.map(async (project) =>
      (await namesIn(project)).filter(this.#isTranscript).map((name) => join(project, name)),
    );
    return (await Promise.all(files)).flat();
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #watchRoot(): void {
    let folder = this.root;
    while (!existsSync(folder)) folder = dirname(folder);
    const [awaited] = relative(folder, this.root).split(sep);
    this.#watch(folder, (name) => (!awaited || name === awaited) && this.#changed(null));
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
