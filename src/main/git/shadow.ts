import { existsSync } from 'node:fs';
import { access, constants, lstat, mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { FolderSnapshot } from '@parley/agent-chat';
import { describeFile } from '../files/describe-file.ts';
import { type Git, gitIn, joinPaths, splitPaths, SUBMODULE_MODE } from './git.ts';
import { isBeyondLink, spellingOnDisk } from './paths.ts';
import { headOf, type Repository, withinFolder } from './repository.ts';

export const MAX_UNTRACKED_BYTES = 20 * 2 ** 20;
/** A larger file is one that a filter such as LFS keeps out of the repository. */
const MAX_TRACKED_BYTES = 100 * 2 ** 20;
/** More than this is a way that the whole file system has, and no choice about some files. */
const MAX_UNUSUAL_MODES = 1000;
const FILES_AT_A_TIME = 500;

/** These attributes outrank the project's own, so that no filter or conversion touches a byte. */
const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding\n';
const INHERITED_CONFIG = String.raw`^core\.(ignorecase|precomposeunicode|excludesfile|symlinks|sharedrepository)$`;
const UMASK = process.umask();

/**
 * Takes snapshots of a folder through a git folder of Parley's own, which shares only the user's objects.
 * Its index holds each file's bytes as they are, so a snapshot reads only what has changed. One call at a time.
 */
export class Shadow {
  readonly repository: Repository;
  readonly git: Git;
  readonly #path: string;
  #modes: Record<string, number> = {};
  #tree: string | null = null;
  #ignoresCase = false;
  #rulesStamp: string | null = null;
  #tracked = { files: new Set<string>(), submodules: [] as string[] };

  constructor(repository: Repository, path: string) {
    this.repository = repository;
    this.#path = path;
    const { root, env, commonFolder } = repository;
    this.git = gitIn(root, env, {
      GIT_DIR: path,
      GIT_WORK_TREE: root,
      GIT_OBJECT_DIRECTORY: join(commonFolder, 'objects'),
    });
  }

  /** Keeps the snapshot under `refs`. `alsoPaths` go in even if they are ignored. */
  async snapshot(refs: string, alsoPaths: readonly string[] = []): Promise<FolderSnapshot> {
    return this.#snapshot(refs, alsoPaths).catch(async () => {
      // A crash may have left a lock, or git may have pruned what the index names. The folder is only a cache.
      await rm(this.#path, { recursive: true, force: true });
      this.#tree = this.#rulesStamp = null;
      return this.#snapshot(refs, alsoPaths);
    });
  }

  async #snapshot(refs: string, alsoPaths: readonly string[]): Promise<FolderSnapshot> {
    const { folder, commonFolder, git } = this.repository;
    if (this.#rulesStamp === null) await this.#prepare();
    const stamp = await this.#stampOfRules();
    const rulesChanged = stamp !== this.#rulesStamp;
    const [modified, unknown] = await Promise.all([
      this.#list('diff-files', '--name-only'),
      this.#listUnknown(),
      rulesChanged && this.#readTracked(),
    ]);

    const spellings = this.#ignoresCase
      ? await Promise.all(modified.map((path) => spellingOnDisk(this.repository.root, path)))
      : modified;
    const misspelt = modified.filter((path, index) => path !== spellings[index]);
    const changed = [...spellings, ...unknown];
    const needsReview = rulesChanged || changed.some((path) => basename(path) === '.gitignore');
    const { ignored, trackedThoughIgnored } = needsReview
      ? await this.#reviewIgnored()
      : { ignored: [], trackedThoughIgnored: [] };
    const forced = new Set(alsoPaths);
    const skipped = await this.#update(
      [...changed, ...trackedThoughIgnored, ...forced],
      [...misspelt, ...ignored.filter((path) => !forced.has(path))],
    );
    // What was forced in must go again next time.
    this.#rulesStamp = alsoPaths.length > 0 ? '' : stamp;

    const tree = (this.#tree ??= (await this.git(['write-tree'])).trim());
    // A ref to a tree, unlike one to a commit, stays out of `git log --all`.
    const [head] = await Promise.all([headOf(this.repository), git(['update-ref', `${refs}/${tree}`, tree])]);
    const notCheckedOut = this.#tracked.submodules.filter(
      (path) => !existsSync(join(this.repository.root, path, '.git')),
    );
    const modes = Object.keys(this.#modes).length > MAX_UNUSUAL_MODES ? {} : { ...this.#modes };
    return { folder, repository: commonFolder, tree, head, skipped: [...skipped, ...notCheckedOut], modes };
  }

  #list(...args: string[]): Promise<string[]> {
    return this.git([...args, '-z', ...withinFolder(this.repository)]).then(splitPaths);
  }

  /** Git lists a repository within this one as a folder, and looks inside only once the index has an entry there. */
  async #listUnknown(): Promise<string[]> {
    const unknown = await this.#list('ls-files', '--others', '--exclude-standard');
    if (this.#rulesStamp === null && unknown.some((path) => path.endsWith('/'))) await this.#readTracked();
    const closed = unknown.filter(
      (path) =>
        path.endsWith('/') && this.#tracked.submodules.some((submodule) => path.startsWith(submodule)),
    );
    if (closed.length === 0) return unknown;

    const blob = (await this.git(['hash-object', '-w', '--stdin'])).trim();
    const openers = closed.map((path) => `${path}.parley-opener`);
    await this.git(['update-index', '-z', '--index-info'], {
      input: joinPaths(openers.map((path) => `100644 ${blob}\t${path}`)),
    });
    return [...openers, ...(await this.#listUnknown())];
  }

  async #readTracked(): Promise<void> {
    const entries = splitPaths(
      await this.repository.git(['ls-files', '--stage', '-z', ...withinFolder(this.repository)]),
    );
    const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
    this.#tracked = {
      files: new Set(entries.map(pathOf)),
      submodules: entries
        .filter((entry) => entry.startsWith(SUBMODULE_MODE))
        .map((entry) => `${pathOf(entry)}/`),
    };
  }

  async #reviewIgnored(): Promise<{ ignored: string[]; trackedThoughIgnored: string[] }> {
    const args = [
      'ls-files',
      '--cached',
      '--ignored',
      '--exclude-standard',
      '-z',
      ...withinFolder(this.repository),
    ];
    const [own, users] = (await Promise.all([this.git(args), this.repository.git(args)])).map(splitPaths) as [
      string[],
      string[],
    ];
    const known = new Set(own);
    return {
      ignored: own.filter((path) => !this.#tracked.files.has(path)),
      trackedThoughIgnored: users.filter((path) => !known.has(path)),
    };
  }

  /** Brings these paths up to date in the index, and returns those that it has left out. */
  async #update(paths: readonly string[], ignored: readonly string[]): Promise<string[]> {
    const [added, skipped, removed] = [[] as string[], [] as string[], new Set(ignored)];
    const wanted = [...new Set(paths)].filter((path) => !removed.has(path));
    const modesBefore = JSON.stringify(this.#modes);
    for (let start = 0; start < wanted.length; start += FILES_AT_A_TIME) {
      const batch = wanted.slice(start, start + FILES_AT_A_TIME);
      await Promise.all(
        batch.map(async (path) => {
          const state = await this.#inspect(path);
          if (state === 'skipped') skipped.push(path);
          if (state === 'kept') added.push(path);
          else if (!path.endsWith('/')) removed.add(path);
        }),
      );
    }
    for (const path of removed) delete this.#modes[path];

    if (removed.size > 0)
      await this.git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinPaths(removed) });
    if (added.length > 0)
      await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
        input: joinPaths(added.sort()),
      });
    if (removed.size + added.length > 0) this.#tree = null;
    if (JSON.stringify(this.#modes) !== modesBefore)
      await writeFile(join(this.#path, 'modes.json'), JSON.stringify(this.#modes));
    return skipped.sort();
  }

  async #inspect(path: string): Promise<'kept' | 'gone' | 'skipped'> {
    // The second is a name that is not UTF-8.
    if (path.endsWith('/') || path.includes('\ufffd')) return 'skipped';
    const whole = join(this.repository.root, path);
    const info = await lstat(whole).catch(() => null);
    if (!info || (await isBeyondLink(this.repository.root, path))) return 'gone';
    if (info.isSymbolicLink()) return 'kept';
    if (!info.isFile()) return 'gone';
    if (info.size > (this.#tracked.files.has(path) ? MAX_TRACKED_BYTES : MAX_UNTRACKED_BYTES))
      return 'skipped';
    if (info.uid !== process.getuid?.() || !(info.mode & 0o400)) {
      if (
        !(await access(whole, constants.R_OK).then(
          () => true,
          () => false,
        ))
      )
        return 'skipped';
    }
    const mode = info.mode & 0o777;
    if (mode === ((mode & 0o100 ? 0o777 : 0o666) & ~UMASK)) delete this.#modes[path];
    else this.#modes[path] = mode;
    return 'kept';
  }

  async #stampOfRules(): Promise<string> {
    const { gitFolder, commonFolder } = this.repository;
    const files = await Promise.all(
      [join(gitFolder, 'index'), join(commonFolder, 'info/exclude')].map(describeFile),
    );
    return files.map((file) => file?.stamp).join(' ');
  }

  async #prepare(): Promise<void> {
    const { git, commonFolder } = this.repository;
    const at = (name: string): string => join(this.#path, name);
    const [format, inherited] = await Promise.all([
      git(['rev-parse', '--show-object-format']),
      git(['config', '-z', '--get-regexp', INHERITED_CONFIG], { mayFind: true }),
    ]);
    const settings = splitPaths(inherited).map((entry) => {
      const [name = '', value = 'true'] = entry.split('\n');
      return `${name.replace('core.', '')} = ${JSON.stringify(value)}`;
    });
    const own = [
      'repositoryformatversion = 1',
      'filemode = true',
      'autocrlf = false',
      'safecrlf = false',
      'splitIndex = false',
      'ignoreStat = false',
      'sparseCheckout = false',
    ];
    this.#ignoresCase = settings.includes('ignorecase = "true"');
    for (const name of ['refs', 'info']) await mkdir(at(name), { recursive: true });
    await rm(at('info/exclude'), { force: true });
    await Promise.all([
      writeFile(at('HEAD'), 'ref: refs/heads/none\n'),
      writeFile(
        at('config'),
        ['[core]', ...settings, ...own, '[extensions]', `objectformat = ${format}`].join('\n'),
      ),
      writeFile(at('info/attributes'), NO_CONVERSION),
      symlink(join(commonFolder, 'info/exclude'), at('info/exclude')),
    ]);
    this.#modes = JSON.parse(await readFile(at('modes.json'), 'utf8').catch(() => '{}')) as Record<
      string,
      number
    >;
  }
}
