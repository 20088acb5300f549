import { existsSync } from 'node:fs';
import { access, constants, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { gitIn } from './git.ts';
import { headOf, type Repository } from './repository.ts';
import type { StatusEntry } from './status.ts';

const FILES_AT_A_TIME = 500;

export interface StampedEntry extends StatusEntry {
  /** Changes whenever what would be committed does. Null for a file that cannot be read. */
  readonly stamp: string | null;
  /** The bytes that staging it would read. */
  readonly size: number;
}

/** Reads no file's content, so the size of the files costs nothing. */
export async function stampAll(
  repository: Repository,
  entries: readonly StatusEntry[],
): Promise<StampedEntry[]> {
  const stamped: StampedEntry[] = [];
  for (let start = 0; start < entries.length; start += FILES_AT_A_TIME) {
    const batch = entries.slice(start, start + FILES_AT_A_TIME);
    stamped.push(
      ...(await Promise.all(
        batch.map(async (entry) => ({ ...entry, ...(await stampOf(repository, entry)) })),
      )),
    );
  }
  return stamped;
}

async function stampOf(
  repository: Repository,
  { path, source, isSubmodule, stagedID }: StatusEntry,
): Promise<Pick<StampedEntry, 'stamp' | 'size'>> {
  const whole = join(repository.root, path);
  // The first is a repository of its own, and the second a name that is not UTF-8.
  if (path.endsWith('/') || path.includes('\ufffd')) return { stamp: null, size: 0 };
  if (source === null) return { stamp: 'deleted', size: 0 };
  if (isSubmodule) {
    const isCheckedOut = existsSync(join(whole, '.git'));
    const commit = isCheckedOut ? await headOf({ ...repository, git: gitIn(whole, repository.env) }) : null;
    return { stamp: commit ?? stagedID ?? null, size: 0 };
  }
  try {
    const info = await lstat(whole, { bigint: true });
    if (info.isFile()) await access(whole, constants.R_OK);
    const stamp = [info.mode, info.size, info.mtimeNs, info.ctimeNs].join('/');
    return { stamp, size: source === 'disk' ? Number(info.size) : 0 };
  } catch {
    // Outside a sparse checkout's cone, a staged file is not on disk.
    return { stamp: source === 'index' ? (stagedID ?? null) : null, size: 0 };
  }
}

/** One stamp for a row of the pane, which has two paths if it is a rename. */
export const stampOfPaths = (entries: ReadonlyMap<string, StampedEntry>, paths: readonly string[]): string =>
  paths
    .map((path) => `${entries.get(path)?.isConflicted ? 'conflict ' : ''}${entries.get(path)?.stamp}`)
    .join(' ');
