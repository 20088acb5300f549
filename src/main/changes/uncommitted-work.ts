import type { DiffHunk, SessionID } from '@parley/agent-chat';
import type { ChangeSet, CommitRequest } from '../../preload/changes.ts';
import { commitFiles } from '../git/commit.ts';
import type { Repository } from '../git/repository.ts';
import { listUncommitted, uncommittedHunks } from '../git/uncommitted.ts';
import { WorkQueue } from '../workers/work-queue.ts';

/** The Uncommitted scope. It asks only the user's repository, and needs no checkpoint. */
export class UncommittedWork {
  readonly #findRepository: (id: SessionID) => Promise<Repository | null>;
  readonly #commits = new Map<string, WorkQueue>();

  constructor(findRepository: (id: SessionID) => Promise<Repository | null>) {
    this.#findRepository = findRepository;
  }

  /** Null in a folder that is no repository. */
  async list(id: SessionID): Promise<Omit<ChangeSet, 'restores'> | null> {
    const repository = await this.#findRepository(id);
    return repository && listUncommitted(repository);
  }

  async hunks(id: SessionID, paths: readonly string[]): Promise<DiffHunk[]> {
    return uncommittedHunks(await this.#repositoryOf(id), paths);
  }

  /** One at a time in a working tree, or a commit would take what another has staged. */
  async commit(id: SessionID, request: CommitRequest): Promise<string> {
    const repository = await this.#repositoryOf(id);
    const queue = this.#commits.get(repository.root) ?? new WorkQueue();
    this.#commits.set(repository.root, queue);
    return queue.run(() => commitFiles(repository, request));
  }

  async #repositoryOf(id: SessionID): Promise<Repository> {
    const repository = await this.#findRepository(id);
    if (!repository) throw new Error('This folder is not in a git repository.');
    return repository;
  }
}
