import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../agents/environment.ts';
import { describeFile } from '../files/describe-file.ts';
import { type Git, gitIn, joinPaths, splitPaths } from '../git/git.ts';
import { findRepository, mayBeInRepository, type Repository } from '../git/repository.ts';
import { parentsOf } from './file-state.ts';

/** Asks the user's git, and only reads, which of a folder's paths are tracked or ignored. Paths are relative to it. */
export class FolderRules {
  readonly #folder: string;
  readonly #env: Environment;
  readonly #storePath: string;
  #repository: Repository | null = null;
  #git: Git;
  #indexStamp: string | undefined;
  #excludeStamp: string | undefined;
  readonly #listings = new Map<string, Promise<Set<string>>>();

  constructor(folder: string, env: Environment, storePath: string) {
    this.#folder = folder;
    this.#env = env;
    this.#storePath = storePath;
    this.#git = gitIn(folder, env);
  }

  /** Call before each scan. Resolves to whether rules other than the folder's `.gitignore` files may have changed. */
  async refresh(): Promise<boolean> {
    const folder = this.#folder;
    const known = this.#repository;
    // A folder can become a repository, or stop being one, at any time.
    const isCurrent =
      known &&
      existsSync(join(known.gitFolder, 'HEAD')) &&
      (known.prefix === '' || !existsSync(join(folder, '.git')));
    if (!isCurrent) {
      // A repository that git cannot read must not leave the files without checkpoints.
      this.#repository = mayBeInRepository(folder)
        ? await findRepository(folder, this.#env).catch(() => null)
        : null;
      const standIn = { GIT_DIR: this.#storePath, GIT_WORK_TREE: folder };
      this.#git = gitIn(folder, this.#env, this.#repository ? {} : standIn);
    }
    const repository = this.#repository;
    const stampOf = async (path: string): Promise<string> => (await describeFile(path))?.stamp ?? '';
    const indexStamp = repository ? await stampOf(join(repository.gitFolder, 'index')) : '';
    const excludeStamp = repository ? await stampOf(join(repository.commonFolder, 'info/exclude')) : '';
    if (indexStamp !== this.#indexStamp) this.forgetListings();
    const hasChanged = excludeStamp !== this.#excludeStamp;
    this.#indexStamp = indexStamp;
    this.#excludeStamp = excludeStamp;
    return hasChanged;
  }

  forgetListings(): void {
    this.#listings.clear();
  }

  tracked(): Promise<Set<string>> {
    return this.#listing([]);
  }

  /** A tracked file is never ignored, and nor are the folders that lead to it. */
  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    // This command takes no literal paths, but a leading dot keeps a colon from being read as magic.
    const input = joinPaths(paths.map((path) => `./${path}`));
    const output = await this.#git(['check-ignore', '--no-index', '-z', '--stdin'], { input, mayFind: true });
    const ignored = new Set(splitPaths(output).map((path) => path.slice(2)));
    if (ignored.size === 0) return ignored;
    return ignored.difference(await this.#listing(['--ignored', '--exclude-standard']));
  }

  #listing(options: readonly string[]): Promise<Set<string>> {
    const key = options.join();
    const listing = this.#listings.get(key) ?? this.#list(options);
    this.#listings.set(key, listing);
    return listing;
  }

  async #list(options: readonly string[]): Promise<Set<string>> {
    if (!this.#repository) return new Set();
    const paths = splitPaths(await this.#git(['ls-files', '--cached', '-z', ...options]));
    return new Set(paths.flatMap((path) => [path, ...parentsOf(path)]));
  }
}
