// Decides which of a folder's new and changed paths a snapshot saves. Paths are relative to the folder.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Found, isReadableFile, lookUp, type Unsaved, unsaved } from './file-state.ts';
import type { FolderRules } from './folder-rules.ts';
import { MAX_NEW_PATHS, TRACKED_LIMITS, UNTRACKED_LIMITS } from './limits.ts';

export class TooManyFiles extends Error {}

export interface Discovery {
  /** Files and links to save. */
  readonly files: Found[];
  readonly folders: Found[];
  readonly gitFolders: string[];
  readonly unsaved: Map<string, Unsaved>;
}

export interface Place {
  readonly folder: string;
  readonly rules: FolderRules;
  /** Parley's own data, which may be inside the folder. */
  readonly dataFolder: string;
}

/** Another checkout of a repository, such as one that an agent has made for itself, has checkpoints of its own. */
async function isWorktree(folder: string): Promise<boolean> {
  return /\/worktrees\/[^/]+$/.test((await readFile(join(folder, '.git'), 'utf8').catch(() => '')).trim());
}

/** Walks a level at a time, so that git is asked about all of a level at once. */
async function walk({ folder, rules, dataFolder }: Place, roots: readonly string[]): Promise<Discovery> {
  const found: Discovery = { files: [], folders: [], gitFolders: [], unsaved: new Map() };
  let count = 0;
  for (let level = roots; level.length > 0;) {
    count += level.length;
    if (count > MAX_NEW_PATHS)
      throw new TooManyFiles(
        `The folder has over ${MAX_NEW_PATHS.toLocaleString('en')} files that are not ignored.`,
      );
    // A name that is not UTF-8 cannot be given to git.
    for (const path of level)
      if (path.includes('\ufffd')) found.unsaved.set(path, unsaved('unreadable', null));
    const [entries, ignored] = await Promise.all([lookUp(folder, level), rules.ignoredAmong(level)]);
    const next: string[] = [];
    for (const { path, info } of entries) {
      const whole = join(folder, path);
      if (whole === dataFolder) continue;
      if (ignored.has(path)) found.unsaved.set(path, unsaved('ignored', info));
      else if (info.isFile() || info.isSymbolicLink()) found.files.push({ path, info });
      else if (info.isDirectory()) {
        const names = await readdir(whole).catch(() => null);
        if (!names) found.unsaved.set(path, unsaved('unreadable', info));
        else if (names.includes('.git') && (await isWorktree(whole)))
          found.unsaved.set(path, unsaved('worktree', info));
        else {
          found.folders.push({ path, info });
          if (names.includes('.git')) found.gitFolders.push(join(path, '.git'));
          for (const name of names) if (name.toLowerCase() !== '.git') next.push(join(path, name));
        }
      }
    }
    level = next;
  }
  return found;
}

const bytesOf = (files: readonly Found[]): number => files.reduce((sum, { info }) => sum + info.size, 0);

/** The size from which files are left out. It halves until the new files fit, so that files of a kind stay together. */
function sizeLimit(newFiles: readonly Found[], limits: typeof TRACKED_LIMITS): number {
  let limit = limits.fileBytes;
  while (bytesOf(newFiles.filter(({ info }) => info.size <= limit)) > limits.newBytes) limit /= 2;
  return limit;
}

/** `changed` are files that the last snapshot saved, and `roots` the files and folders that it did not. */
export async function discover(
  place: Place,
  changed: readonly Found[],
  roots: readonly string[],
): Promise<Discovery> {
  const found = await walk(place, roots);
  const candidates = [...changed, ...found.files];
  const isLarge = bytesOf(candidates) > UNTRACKED_LIMITS.fileBytes;
  const tracked = isLarge ? await place.rules.tracked() : new Set<string>();
  const isChanged = new Set(changed);
  const files: Found[] = [];
  for (const [limits, group] of Map.groupBy(candidates, ({ path }) =>
    tracked.has(path) ? TRACKED_LIMITS : UNTRACKED_LIMITS,
  )) {
    const limitIfNew = sizeLimit(
      group.filter((file) => !isChanged.has(file)),
      limits,
    );
    for (const file of group) {
      const { path, info } = file;
      if (info.size > (isChanged.has(file) ? limits.fileBytes : limitIfNew))
        found.unsaved.set(path, unsaved('tooLarge', info));
      else if (info.isSymbolicLink() || (await isReadableFile(join(place.folder, path), info)))
        files.push(file);
      else found.unsaved.set(path, unsaved('unreadable', info));
    }
  }
  return { ...found, files };
}
