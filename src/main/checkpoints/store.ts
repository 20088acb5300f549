import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readlink, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../agents/environment.ts';
import { remove } from '../files/folders.ts';
import { REGENERATED_NAMES } from '../files/regenerated.ts';
import { type Git, gitIn, joinPaths } from '../git/git.ts';
import { isAlias } from '../git/paths.ts';
import { UNSPLIT } from '../git/repository.ts';
import { inBatches } from '../workers/in-batches.ts';
import {
  ABSENT,
  type FileState,
  type Found,
  isReadableFile,
  lookUp,
  permissionsOf,
  stampOf,
  unsaved,
} from './file-state.ts';
import { TRACKED_LIMITS } from './limits.ts';
import { Packer, STAGING_PREFIX } from './packer.ts';

/** These attributes outrank the project's own, so that no filter or conversion touches a byte. */
const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding\n';

const configFor = (objectFormat: string): string => `[core]
repositoryformatversion = 1
filemode = true
protectHFS = false
protectNTFS = false
splitIndex = true
[extensions]
objectformat = ${objectFormat}
[splitIndex]
sharedIndexExpire = 1.day.ago
[pack]
threads = 1
depth = 250
windowMemory = 256m
[repack]
writeBitmaps = false
updateServerInfo = false
[gc]
auto = 0
[maintenance]
auto = false
`;

const MAX_REFS_AT_ONCE = 8;
const PATHS_A_COMMAND = 200;
const WITHOUT_USER_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/** A git folder of Parley's own, which holds the checkpoints of one repository or folder. */
export class Store {
  readonly path: string;
  readonly packer: Packer;
  /** Has no working tree. */
  readonly git: Git;
  readonly #env: Environment;
  readonly #closed: AbortSignal;

  constructor(path: string, env: Environment, closed: AbortSignal, packed: () => void) {
    this.path = path;
    this.#env = env;
    this.#closed = closed;
    this.git = this.gitIn(path, {});
    this.packer = new Packer(path, this.git, packed);
  }

  async create(objectFormat: string): Promise<void> {
    const at = (name: string): string => join(this.path, name);
    if (existsSync(at('HEAD'))) return;
    for (const name of ['objects/pack', 'refs', 'info']) await mkdir(at(name), { recursive: true });
    await writeFile(at('config'), configFor(objectFormat));
    await writeFile(at('info/attributes'), NO_CONVERSION);
    // For a folder that is no repository, and so may have no rules of its own.
    await writeFile(at('info/exclude'), REGENERATED_NAMES.join('\n'));
    await writeFile(at('HEAD'), 'ref: refs/heads/none\n');
  }

  gitIn(cwd: string, env: Environment): Git {
    const git = gitIn(cwd, this.#env, { ...WITHOUT_USER_CONFIG, GIT_DIR: this.path, ...env });
    return (args, options) => {
      const signal = AbortSignal.any([this.#closed, ...(options?.signal ? [options.signal] : [])]);
      return git(args, { ...options, signal });
    };
  }

  /** Keeps a snapshot, or any number of blobs, from being pruned. Refs stay plain files, whose times say which are the oldest. */
  async keep(chatID: string, ids: readonly string[]): Promise<void> {
    const refs = join(this.path, 'refs/chats', chatID);
    await mkdir(refs, { recursive: true });
    const distinct = [...new Set(ids)];
    // Each ref takes a block of the disk, so a restore's many blobs share one.
    const input =
      distinct.length > MAX_REFS_AT_ONCE && distinct.map((id) => `100644 blob ${id}\t${id}\n`).join('');
    for (const id of input ? [(await this.git(['mktree'], { input })).trim()] : distinct)
      await this.writeRef(join(refs, id), id);
  }

  /** In one step, since git refuses to pack beside a half-written ref. */
  async writeRef(path: string, id: string): Promise<void> {
    const draft = `${path}.${randomUUID()}.lock`;
    await writeFile(draft, `${id}\n`);
    await rename(draft, path);
  }

  async hasAll(ids: readonly string[]): Promise<boolean> {
    const input = Array.from(new Set(ids), (id) => `${id}\n`).join('');
    return !(await this.git(['cat-file', '--batch-check'], { input })).includes('missing');
  }

  async saveText(input: string): Promise<string> {
    const id = await this.git(['hash-object', '-w', '--stdin'], { input });
    this.packer.wrote(input.length);
    return id.trim();
  }

  readText(id: string): Promise<string> {
    return this.git(['cat-file', 'blob', id]);
  }

  /** Copies these files, wherever they are and whether or not they are ignored. */
  async saveFiles(paths: readonly string[]): Promise<Map<string, FileState>> {
    const states = new Map<string, FileState>(paths.map((path) => [path, ABSENT]));
    const files: Found[] = [];
    await inBatches(await lookUp('/', paths), async ({ path, info }) => {
      if (await isAlias(path, info)) return;
      if (info.isDirectory()) states.set(path, { kind: 'folder', mode: permissionsOf(info) });
      else if (info.isSymbolicLink())
        states.set(path, {
          kind: 'link',
          id: await this.saveText(await readlink(path)),
          stamp: stampOf(info),
        });
      else if (!(await isReadableFile(path, info))) states.set(path, unsaved('unreadable', info));
      else if (info.size > TRACKED_LIMITS.fileBytes) states.set(path, unsaved('tooLarge', info));
      else files.push({ path, info });
    });
    for (let start = 0; start < files.length; start += PATHS_A_COMMAND) {
      const batch = files.slice(start, start + PATHS_A_COMMAND);
      const ids = await this.git([
        'hash-object',
        '-w',
        '--no-filters',
        '--',
        ...batch.map(({ path }) => path),
      ]);
      for (const [index, id] of ids.trim().split('\n').entries()) {
        const { path, info } = batch[index] as Found;
        states.set(path, { kind: 'file', id, mode: permissionsOf(info), stamp: stampOf(info) });
        this.packer.wrote(info.size);
      }
    }
    return states;
  }

  /** Gives `work` a temporary folder that has each of these blobs, named by its id. */
  async withBlobs<Result>(
    ids: readonly string[],
    work: (folder: string) => Promise<Result>,
  ): Promise<Result> {
    const folder = await mkdtemp(join(this.path, STAGING_PREFIX));
    try {
      const git = this.gitIn(folder, { GIT_INDEX_FILE: join(folder, 'index'), GIT_WORK_TREE: folder });
      const input = joinPaths(ids.map((id) => `100644 ${id}\t${id}`));
      await git([...UNSPLIT, 'update-index', '-z', '--index-info'], { input });
      await git(['checkout-index', '--all']);
      return await work(folder);
    } finally {
      await remove(folder);
    }
  }
}
