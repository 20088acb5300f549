import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Environment } from '../agents/environment.ts';
import { type Git, gitIn, literalPath } from './git.ts';

export interface Repository {
  /** The chat's folder, which may be below the top. */
  readonly folder: string;
  readonly root: string;
  /** The folder's path from the top, with a final slash, or empty. */
  readonly prefix: string;
  readonly gitFolder: string;
  readonly commonFolder: string;
  readonly env: Environment;
  /** Runs at the top. */
  readonly git: Git;
}

/** Needs no git, which on a Mac without the developer tools opens a dialog. */
export const mayBeInRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || (dirname(folder) !== folder && mayBeInRepository(dirname(folder)));

/** Null for a folder that is in no repository, or that its repository ignores. */
export async function findRepository(folder: string, env: Environment): Promise<Repository | null> {
  if (!mayBeInRepository(folder)) return null;
  const found = await gitIn(folder, env, { LC_ALL: 'C' })([
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-dir',
    '--git-common-dir',
    '--show-prefix',
  ]).catch((error: Error) =>
    /not a git repository|ENOENT/.test(error.message) ? '' : Promise.reject(error),
  );
  const [root = '', gitFolder = '', commonFolder = '', prefix = ''] = found.split('\n');
  const git = gitIn(root, env);
  if (!root || (prefix && (await git(['check-ignore', '--', `./${prefix}`], { mayFind: true })))) return null;
  return { folder, root, prefix, gitFolder, commonFolder, env, git };
}

/** The arguments that keep a command to the chat's folder. */
export const withinFolder = ({ prefix }: Repository): string[] => (prefix ? ['--', literalPath(prefix)] : []);

export const headOf = async ({ git }: Repository): Promise<string | null> =>
  (await git(['rev-parse', '--quiet', '--verify', 'HEAD^{commit}'], { mayFind: true })).trim() || null;

/** The last commit or, before the first, the empty tree, which git knows without storing it. */
export const baseOf = async ({ git }: Repository, head: string | null): Promise<string> =>
  head ?? (await git(['hash-object', '-t', 'tree', '--stdin'])).trim();

/** Gives `work` the environment of an index that is thrown away afterwards. */
export async function withSpareIndex<Result>(
  work: (env: { GIT_INDEX_FILE: string }) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'parley-index-'));
  try {
    return await work({ GIT_INDEX_FILE: join(folder, 'index') });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A split index would leave its other half in the user's git folder. */
export const UNSPLIT = ['-c', 'core.splitIndex=false'];

/** Gives `work` a git that uses a copy of the index. The copy keeps the original's time, by which git knows which entries to doubt. */
export function withIndexCopy<Result>(
  { git, gitFolder }: Repository,
  work: (git: Git, copy: string) => Promise<Result>,
): Promise<Result> {
  return withSpareIndex(async (env) => {
    const index = join(gitFolder, 'index');
    if (existsSync(index)) await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    return work(
      (args, options) => git([...UNSPLIT, ...args], { ...options, env: { ...options?.env, ...env } }),
      env.GIT_INDEX_FILE,
    );
  });
}
