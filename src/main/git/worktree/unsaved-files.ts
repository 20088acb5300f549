// The files of one working tree that no commit holds.

import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { isRegenerated } from '../../files/regenerated.ts';
import { splitPaths, SUBMODULE_MODE } from '../git.ts';
import type { Repository } from '../repository.ts';

const SYMLINK_MODE = '120000';
/** Caches such as Cargo's `target`, and Python's environments, say what they are. */
const REMADE_MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

export interface UnsavedFiles {
  readonly uncommitted: string[];
  readonly ignored: string[];
  /** Submodules and other repositories inside, whose files are not among the above. */
  readonly repositories: string[];
  /** One for each file, which changes when the file does. */
  readonly stamps: string[];
}

/** `twinRoot` is the same place in the project's own folder. A file that is the same there is no loss. */
export async function unsavedFiles(repository: Repository, twinRoot: string): Promise<UnsavedFiles> {
  const { git, root } = repository;
  const found: UnsavedFiles = { uncommitted: [], ignored: [], repositories: [], stamps: [] };

  async function stamp(path: string): Promise<void> {
    const info = await lstat(join(root, path), { bigint: true }).catch(() => null);
    found.stamps.push([path, info?.size, info?.mtimeNs, info?.ctimeNs].join(' '));
  }

  /** For what git does not look into. */
  async function holdsWork(path: string): Promise<boolean> {
    const whole = join(root, path);
    if (isRegenerated(path)) return false;
    const info = await lstat(whole).catch(() => null);
    if (info?.isFile()) {
      if (await isCopy(whole, join(twinRoot, path))) return false;
      await stamp(path);
      return true;
    }
    if (!info?.isDirectory()) return false;
    const names = await readdir(whole);
    if (names.includes('.git')) found.repositories.push(path);
    if (names.includes('.git') || REMADE_MARKERS.some((name) => names.includes(name))) return false;
    let holds = false;
    for (const name of names.sort()) holds = (await holdsWork(join(path, name))) || holds;
    return holds;
  }

  const [status, index] = await Promise.all([
    git([
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=all',
      '--ignored=matching',
      '--ignore-submodules=dirty',
    ]),
    git(['ls-files', '--stage', '-v', '-z']).then(parseIndex),
  ]);
  const stagedIDs = new Map(index.map(({ path, id }) => [path, id]));
  for (const entry of splitPaths(status)) {
    const path = entry.slice(3);
    if (entry.startsWith('!!')) {
      if (await holdsWork(path.replace(/\/$/, ''))) found.ignored.push(path);
    } else if (path.endsWith('/')) found.repositories.push(path.slice(0, -1));
    else found.uncommitted.push(path);
  }
  found.uncommitted.push(...(await hiddenEdits(repository, index)));
  for (const path of found.uncommitted) {
    await stamp(path);
    found.stamps.push(stagedIDs.get(path) ?? '');
  }
  for (const { path } of index.filter(({ mode }) => mode === SUBMODULE_MODE)) {
    if (existsSync(join(root, path, '.git'))) found.repositories.push(path);
    else if (await holdsWork(path)) found.uncommitted.push(`${path}/`);
  }
  return found;
}

interface IndexEntry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
  /** Marked assume-unchanged or skip-worktree, so `git status` does not look at it. */
  readonly isHidden: boolean;
}

const parseIndex = (output: string): IndexEntry[] =>
  splitPaths(output).map((line) => {
    const [tag = '', mode = '', id = ''] = line.split(' ', 3);
    return { path: line.slice(line.indexOf('\t') + 1), mode, id, isHidden: /[a-zS]/.test(tag) };
  });

async function hiddenEdits({ git, root }: Repository, index: readonly IndexEntry[]): Promise<string[]> {
  const [edited, files]: [string[], IndexEntry[]] = [[], []];
  for (const entry of index.filter(({ isHidden, mode }) => isHidden && mode !== SUBMODULE_MODE)) {
    const whole = join(root, entry.path);
    const info = await lstat(whole).catch(() => null);
    if (info?.isFile()) files.push(entry);
    else if (info?.isSymbolicLink()) {
      const target = entry.mode === SYMLINK_MODE && (await git(['cat-file', 'blob', entry.id]));
      if (target !== (await readlink(whole))) edited.push(entry.path);
    } else if (info) edited.push(entry.path);
  }
  if (files.length === 0) return edited;
  const input = files
    .map(({ path }) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
    .join('');
  const ids = (await git(['hash-object', '--stdin-paths'], { input })).split('\n');
  return [...edited, ...files.filter(({ id }, at) => id !== ids[at]).map(({ path }) => path)];
}

async function isCopy(path: string, twin: string): Promise<boolean> {
  try {
    // The project's may be a link to this very file.
    const [real, realTwin] = await Promise.all([realpath(path), realpath(twin)]);
    const [info, twinInfo] = await Promise.all([lstat(real), lstat(realTwin)]);
    if (real === realTwin || !twinInfo.isFile() || info.size !== twinInfo.size) return false;
    return (await digestOf(real)) === (await digestOf(realTwin));
  } catch {
    return false;
  }
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
