// The pane and Commit prepare an index with these same steps, so what is committed is what was shown.
import { readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { indexInfoOf, readRaw } from './diff.ts';
import { type Git, joinPaths, splitPaths } from './git.ts';
import type { Repository } from './repository.ts';
import type { StatusEntry } from './status.ts';

/** As `git add --sparse` would, but by exact paths: a deleted file's name may now be a folder's. */
export async function stage(git: Git, entries: readonly StatusEntry[]): Promise<void> {
  const from = (source: StatusEntry['source']): string =>
    joinPaths(entries.flatMap((entry) => (entry.source === source ? entry.path : [])));
  // Writing even when nothing changes makes git refuse a locked index.
  await git(['update-index', '--force-write-index', '--force-remove', '-z', '--stdin'], {
    input: from(null),
  });
  await git(['update-index', '--add', '--replace', '-z', '--stdin'], { input: from('disk') });
}

/** Takes all but `entries` in a spare index back to `base`, and returns its tree. */
export async function unstageOthers(
  git: Git,
  base: string,
  entries: readonly StatusEntry[],
): Promise<string> {
  const paths = new Set(entries.map(({ path }) => path));
  const staged = await git(['diff-index', '--cached', '--raw', '-z', '--ignore-submodules=none', base, '--']);
  const kept = readRaw(staged.split('\0')).filter(({ path }) => paths.has(path));
  await git(['read-tree', '--reset', base]);
  await git(['update-index', '-z', '--index-info'], { input: indexInfoOf(kept) });
  return (await git(['write-tree'])).trim();
}

/** Returns a function that takes back the staging of `paths`. Whatever else has been staged meanwhile stays. */
export async function saveIndex(
  { git, gitFolder }: Repository,
  paths: ReadonlySet<string>,
): Promise<() => Promise<void>> {
  const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
  const readEntries = async (): Promise<Partial<Record<'own' | 'others', string[]>>> =>
    Object.groupBy(splitPaths(await git(['ls-files', '--stage', '-z'])), (entry) =>
      paths.has(pathOf(entry)) ? 'own' : 'others',
    );
  const before = await readEntries();
  const [index, lock] = [join(gitFolder, 'index'), join(gitFolder, 'index.lock')];
  const read = (): Promise<Buffer> =>
    readFile(index).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? Buffer.alloc(0) : Promise.reject(error),
    );
  const saved = await read();
  const info = saved.length > 0 ? await stat(index) : null;

  return async () => {
    if (saved.equals(await read())) return;
    if (!isDeepStrictEqual((await readEntries()).others, before.others)) {
      await git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinPaths(paths) });
      await git(['update-index', '-z', '--index-info'], { input: joinPaths(before.own ?? []) });
      return;
    }
    // The file itself also has flags that a list of entries lacks, such as intent-to-add.
    await writeFile(lock, saved, { flag: 'wx', mode: info?.mode });
    // By the index's time, git knows which entries to doubt.
    if (info) await utimes(lock, info.atime, Math.floor(info.mtimeMs / 1000));
    await rename(lock, index);
    if (!info) await rm(index);
  };
}
