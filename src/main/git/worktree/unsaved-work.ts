import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '@parley/agent-chat';
import type { UnsavedHistory, UnsavedWork } from '../../../preload/worktrees.ts';
import { type Git, gitIn } from '../git.ts';
import { operationIn } from '../operation.ts';
import { findRepository, headOf, type Repository } from '../repository.ts';
import { currentBranch, hasSameChanges, mergeTargets } from './branch.ts';
import { checkUnlocked } from './lock.ts';
import { detachedCommits, SHARED_REFS, unpushedCommits, type UnsavedCommits } from './unsaved-commits.ts';
import { unsavedFiles } from './unsaved-files.ts';

/** All that exists only in a worktree, or null if nothing does. Rejects if it is locked, or a part cannot be read. */
export async function unsavedWork(worktree: Repository, project: Repository): Promise<UnsavedWork | null> {
  const [uncommitted, ignored, histories]: [string[], string[], UnsavedHistory[]] = [[], [], []];
  const hash = createHash('sha256');
  const seen = new Set<string>();
  const goesAlong = (path: string): boolean =>
    isWithin(worktree.root, path) || isWithin(worktree.gitFolder, path);
  const gitOf = (gitFolder: string): Git =>
    // A submodule's own setting may name a working tree that has gone.
    gitIn(gitFolder, worktree.env, { GIT_DIR: gitFolder, GIT_WORK_TREE: gitFolder });

  /** The project keeps a submodule's repository at the same place in its git folder, and any other in its files. */
  function twinOf(gitFolder: string): Git | null {
    const twin = isWithin(worktree.gitFolder, gitFolder)
      ? join(project.gitFolder, relative(worktree.gitFolder, gitFolder))
      : join(project.root, relative(worktree.root, gitFolder));
    return existsSync(join(twin, 'HEAD')) ? gitOf(twin) : null;
  }

  function note(
    path: string,
    { commits, branches, stashes }: UnsavedCommits,
    operation: string | null,
  ): void {
    if (commits.length + stashes.length === 0 && !operation) return;
    histories.push({ path, commitCount: commits.length, branches, stashCount: stashes.length, operation });
    hash.update([...commits, ...stashes].join());
  }

  async function visit(repository: Repository): Promise<void> {
    const { git, root, gitFolder, commonFolder } = repository;
    if (seen.has(gitFolder)) return;
    seen.add(gitFolder);
    await checkUnlocked(repository);
    const path = relative(worktree.root, root);
    const [files, commits, operation] = await Promise.all([
      unsavedFiles(repository, join(project.root, path)),
      goesAlong(commonFolder) ? unpushedCommits(git, twinOf(commonFolder)) : detachedCommits(git),
      operationIn(repository),
    ]);
    for (const file of files.uncommitted) uncommitted.push(join(path, file));
    for (const file of files.ignored) ignored.push(join(path, file));
    hash.update(files.stamps.join('\0'));
    note(path, commits, operation?.name ?? (existsSync(join(gitFolder, 'BISECT_LOG')) ? 'bisect' : null));
    for (const inner of files.repositories) {
      const found = await findRepository(join(root, inner), worktree.env).catch(() => null);
      // What git cannot read as a repository may hold anything.
      if (found?.root === join(root, inner)) await visit(found);
      else uncommitted.push(join(path, inner, '/'));
    }
  }

  /** A submodule that was removed or deinitialised leaves its repository in the git folder. */
  async function visitModules(folder: string, name: string): Promise<void> {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) continue;
      const [inner, innerName] = [join(folder, entry.name), join(name, entry.name)];
      const isRepository = existsSync(join(inner, 'HEAD'));
      if (seen.has(inner)) continue;
      if (isRepository) note(innerName, await unpushedCommits(gitOf(inner), twinOf(inner)), null);
      await visitModules(isRepository ? join(inner, 'modules') : inner, innerName);
    }
  }

  await visit(worktree);
  for (const gitFolder of seen) if (goesAlong(gitFolder)) await visitModules(join(gitFolder, 'modules'), '');
  const work = {
    uncommitted: [...new Set(uncommitted)],
    ignored,
    histories,
    keptBranch: await unmergedBranch(worktree, project),
  };
  if (uncommitted.length + ignored.length + histories.length === 0 && !work.keptBranch) return null;
  return { ...work, fingerprint: hash.update(JSON.stringify(work)).digest('hex') };
}

async function unmergedBranch(worktree: Repository, project: Repository): Promise<UnsavedWork['keptBranch']> {
  const [name, tip] = [await currentBranch(worktree), await headOf(worktree)];
  if (!name || !tip) return null;
  const { git } = worktree;
  const commitCount = Number(
    await git(['rev-list', '--count', tip, '--not', `--exclude=${name}`, ...SHARED_REFS, '--']),
  );
  if (commitCount === 0) return null;
  for (const target of await mergeTargets(project, name))
    if (await hasSameChanges(git, target, tip)) return null;
  return { name, commitCount };
}
