import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { DiffHunk } from '@parley/agent-chat';
import { type ChangedFile, type ChangeSet, pathsOf, type Trees } from '../../preload/changes.ts';
import { filesBetween, hunksOfFile } from './diff.ts';
import type { Git } from './git.ts';
import { baseOf, type Repository, withIndexCopy } from './repository.ts';
import { stage, unstageOthers } from './staging.ts';
import { stampAll, type StampedEntry, stampOfPaths } from './stamps.ts';
import { readStatus, type StatusEntry } from './status.ts';

/** A larger file has no diff and, if it is untracked, is left out. */
export const MAX_FILE_BYTES = 20 * 2 ** 20;
/** What one list reads to count lines and find renames. More would count more files, and make each refresh slower. */
export const MAX_COUNTED = { bytes: 32 * 2 ** 20, files: 2000 };

/** All that differs from the last commit. */
export function listUncommitted(userRepository: Repository): Promise<Omit<ChangeSet, 'restores'>> {
  return withoutWriting(userRepository, async (repository) => {
    const { root, prefix, git } = repository;
    const { head, entries, dirtySubmodules } = await readStatus(repository);
    // These stand in the way of a commit, so they show even outside the chat's folder or when they match the last commit.
    const mustShow = ({ isConflicted, isStaged }: StatusEntry): boolean =>
      Boolean(isConflicted || (isStaged && head.operation?.takesAllStaged));
    const wanted = entries.filter((entry) => entry.path.startsWith(prefix) || mustShow(entry));
    const { shown = [], skipped = [] } = Object.groupBy(await stampAll(repository, wanted), (entry) =>
      entry.stamp === null || (entry.isUntracked && entry.size > MAX_FILE_BYTES) ? 'skipped' : 'shown',
    );

    const cheapest = withinBudget(shown);
    // One file's filter can fail. The list then goes without counts, and that file's diff gives the reason.
    const trees = await treesOf(repository, head.commit, cheapest).catch(() => null);
    const counted = new Set(trees ? cheapest : []);
    const differing = trees ? await filesBetween(git, trees) : [];
    const listed = new Set(differing.flatMap(pathsOf));
    const others = shown.flatMap((entry): ChangedFile | [] => {
      const { path, source, isInHead } = entry;
      if (listed.has(path) || (counted.has(entry) && !mustShow(entry))) return [];
      const status = source === null ? 'deleted' : isInHead ? 'modified' : 'added';
      return {
        path,
        oldPath: null,
        status,
        lines: { added: 0, removed: 0 },
        isUncounted: !counted.has(entry),
      };
    });

    const byPath = new Map(shown.map((entry) => [entry.path, entry]));
    const files = [...differing, ...others].map((file) => ({
      ...file,
      stamp: stampOfPaths(byPath, pathsOf(file)),
      isConflicted: pathsOf(file).some((path) => byPath.get(path)?.isConflicted),
    }));
    return {
      root,
      head,
      files: files.sort(
        (a, b) => Number(b.isConflicted) - Number(a.isConflicted) || (a.path < b.path ? -1 : 1),
      ),
      trees: null,
      skipped: [
        ...skipped.map(({ path }) => path),
        ...dirtySubmodules.flatMap((path) => (path.startsWith(prefix) ? `${path}/` : [])),
      ],
    };
  });
}

export function uncommittedHunks(userRepository: Repository, paths: readonly string[]): Promise<DiffHunk[]> {
  return withoutWriting(userRepository, async (repository) => {
    const { head, entries } = await readStatus(repository);
    const wanted = await stampAll(
      repository,
      entries.filter(({ path }) => paths.includes(path)),
    );
    if (wanted.some(({ size }) => size > MAX_FILE_BYTES))
      throw new Error('This file is over the limit of 20 MiB for a diff.');
    return hunksOfFile(repository.git, await treesOf(repository, head.commit, wanted), paths);
  });
}

/** Tracked files first, and then the smallest. */
function withinBudget(entries: readonly StampedEntry[]): StampedEntry[] {
  const rank = ({ isUntracked, size }: StampedEntry): number => size + (isUntracked ? MAX_FILE_BYTES : 0);
  let { bytes, files } = MAX_COUNTED;
  return entries
    .filter(({ size }) => size <= MAX_FILE_BYTES)
    .sort((a, b) => rank(a) - rank(b))
    .filter(({ source, size }) => source !== 'disk' || ((bytes -= size) >= 0 && --files >= 0));
}

/** The last commit, and what a commit of `entries` would hold. The files go through the user's filters, as in their own diff. */
async function treesOf(
  repository: Repository,
  head: string | null,
  entries: readonly StatusEntry[],
): Promise<Trees> {
  const from = await baseOf(repository, head);
  await stage(repository.git, entries);
  return { from, to: await unstageOthers(repository.git, from, entries) };
}

/** Gives `work` a view of the repository whose index and new objects are thrown away afterwards. */
function withoutWriting<Result>(
  repository: Repository,
  work: (view: Repository) => Promise<Result>,
): Promise<Result> {
  return withIndexCopy(repository, async (spareGit, index) => {
    const objects = join(dirname(index), 'objects');
    await mkdir(join(objects, 'info'), { recursive: true });
    await writeFile(join(objects, 'info/alternates'), join(repository.commonFolder, 'objects'));
    const settings = [
      'core.safecrlf=false',
      'core.looseCompression=0',
      `lfs.storage=${join(dirname(index), 'lfs')}`,
    ].flatMap((setting) => ['-c', setting]);
    const git: Git = (args, options) =>
      spareGit([...settings, ...args], {
        ...options,
        env: { ...options?.env, GIT_OBJECT_DIRECTORY: objects },
      });
    return work({ ...repository, git });
  });
}
