import { type FSWatcher, watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Chats } from '../chats/chats.ts';
import type { Repository } from '../git/repository.ts';
import { currentBranch } from '../git/worktree/branch.ts';
import { WorkQueue } from '../workers/work-queue.ts';

/** No branch has a space in its name. */
export const branchLabel = async (repository: Repository): Promise<string> =>
  (await currentBranch(repository)) ?? 'detached HEAD';

/** Keeps the branch that each chat shows the one that its worktree is on, whoever renames or switches it. */
export class WorktreeBranches {
  readonly #chats: Chats;
  readonly #repositoryAt: (folder: string) => Promise<Repository | null>;
  /** By the worktree's root. */
  readonly #watchers = new Map<string, Promise<FSWatcher | null>>();
  readonly #work = new WorkQueue();

  constructor(chats: Chats, repositoryAt: (folder: string) => Promise<Repository | null>) {
    this.#chats = chats;
    this.#repositoryAt = repositoryAt;
  }

  start(): void {
    this.#watchAll();
    this.#chats
      .on('removed', () => this.#watchAll())
      .on('changed', ({ worktree, activity }, before) => {
        if (worktree?.root !== before?.worktree?.root) this.#watchAll();
        // With reftable, or with no watches left, a turn's start and end are all that tell.
        else if (worktree && activity !== before?.activity) this.#refresh(worktree.root);
      });
  }

  #watchAll(): void {
    const roots = new Set(this.#chats.summaries.flatMap(({ worktree }) => worktree?.root ?? []));
    for (const [root, watcher] of this.#watchers) {
      if (roots.delete(root)) continue;
      this.#watchers.delete(root);
      void watcher.then((own) => own?.close());
    }
    for (const root of roots)
      this.#watchers.set(
        root,
        this.#watch(root).catch(() => null),
      );
  }

  async #watch(root: string): Promise<FSWatcher> {
    const gitFolder = resolve(
      root,
      (await readFile(join(root, '.git'), 'utf8')).replace(/^gitdir: |\n$/g, ''),
    );
    // Git replaces HEAD by a rename, so the folder is watched.
    const watcher = watch(
      gitFolder,
      { persistent: false },
      (_, name) => name === 'HEAD' && this.#refresh(root),
    );
    this.#refresh(root);
    return watcher.on('error', () => {});
  }

  /** A worktree that cannot be read keeps the last name that it had. */
  #refresh(root: string): void {
    this.#work.run(() => this.#update(root)).catch(() => {});
  }

  async #update(root: string): Promise<void> {
    for (const { id, folder, worktree: shown } of this.#chats.summaries) {
      const repository = shown?.root === root && (await this.#repositoryAt(folder));
      const branch = repository && repository.root === root && (await branchLabel(repository));
      if (!branch || branch === shown?.branch) continue;
      const { log } = await this.#chats.get(id);
      const { worktree } = log.summary;
      if (worktree?.root === root) await log.changeSummary({ worktree: { ...worktree, branch } });
    }
  }
}
