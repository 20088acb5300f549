import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { FolderSnapshot, SessionID } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import type { CheckpointSource } from '../chats/turn-checkpoints.ts';
import { countFiles } from '../git/diff.ts';
import { type Git, gitIn } from '../git/git.ts';
import { copyRefs, deleteRefs, refsOf } from '../git/refs.ts';
import { findRepository, mayBeInRepository, type Repository } from '../git/repository.ts';
import { Shadow } from '../git/shadow.ts';
import type { Journal } from '../journal/journal.ts';
import { WorkQueue } from '../workers/work-queue.ts';

/** Each folder's snapshots, taken and restored one at a time. */
export class Snapshots implements CheckpointSource {
  readonly applies = mayBeInRepository;
  readonly #shadowsFolder: string;
  readonly #environment: () => Promise<Environment>;
  readonly #shadows = new Map<string, Shadow>();
  readonly #queues = new Map<string, WorkQueue>();

  readonly #journal: Pick<Journal, 'view' | 'saveView'>;

  constructor(
    shadowsFolder: string,
    environment: () => Promise<Environment>,
    journal: Pick<Journal, 'view' | 'saveView'>,
  ) {
    this.#journal = journal;
    this.#shadowsFolder = shadowsFolder;
    this.#environment = environment;
  }

  async repository(folder: string): Promise<Repository | null> {
    const known = this.#shadows.get(folder)?.repository;
    // A folder can become a repository of its own at any time.
    const isCurrent =
      known && existsSync(known.gitFolder) && (known.prefix === '' || !existsSync(join(folder, '.git/HEAD')));
    if (isCurrent) return known;
    if (known) await this.forget(folder);
    return mayBeInRepository(folder) ? findRepository(folder, await this.#environment()) : null;
  }

  /** Resolves to null, having done nothing, in a folder that is no repository. */
  use<Result>(
    folder: string,
    chatID: SessionID,
    work: (shadow: Shadow) => Promise<Result>,
  ): Promise<Result | null> {
    const queue = this.#queues.get(folder) ?? new WorkQueue();
    this.#queues.set(folder, queue);
    return queue.run(async () => {
      const repository = await this.repository(folder);
      if (!repository) return null;
      const shadow = this.#shadows.get(folder) ?? new Shadow(repository, this.#pathOf(folder));
      this.#shadows.set(folder, shadow);
      const known = await this.#repositoriesOf(chatID);
      if (!known.includes(repository.commonFolder))
        await this.#journal.saveView(chatID, { repositories: [...known, repository.commonFolder] });
      return work(shadow);
    });
  }

  take(folder: string, chatID: SessionID): Promise<FolderSnapshot | null> {
    return this.use(folder, chatID, (shadow) => shadow.snapshot(refsOf(chatID)));
  }

  async countChanges(before: FolderSnapshot, after: FolderSnapshot): Promise<number | null> {
    const repository = await this.repository(after.folder);
    return repository && countFiles(repository, before, after);
  }

  async copy(from: SessionID, to: SessionID): Promise<void> {
    await this.#journal.saveView(to, { repositories: await this.#repositoriesOf(from) });
    await this.#inRepositories(from, (git) => copyRefs(git, from, to));
  }

  async erase(chatID: SessionID): Promise<void> {
    await Promise.all(Array.from(this.#queues.values(), ({ settled }) => settled));
    await this.#inRepositories(chatID, (git) => deleteRefs(git, chatID));
  }

  /** Drops what is cached of a folder, which names its files. */
  async forget(folder: string): Promise<void> {
    this.#shadows.delete(folder);
    await rm(this.#pathOf(folder), { recursive: true, force: true });
  }

  async #repositoriesOf(chatID: SessionID): Promise<readonly string[]> {
    return (await this.#journal.view(chatID)).repositories ?? [];
  }

  async #inRepositories(chatID: SessionID, work: (git: Git) => Promise<void>): Promise<void> {
    for (const folder of await this.#repositoriesOf(chatID))
      if (existsSync(folder)) await work(gitIn(folder, await this.#environment(), { GIT_DIR: folder }));
  }

  #pathOf(folder: string): string {
    return join(this.#shadowsFolder, createHash('sha256').update(folder).digest('hex').slice(0, 24));
  }
}
