import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isWithin, type SessionID } from '@parley/agent-chat';
import type { RemoveWorktree, UnsavedWork } from '../../preload/worktrees.ts';
import type { ChatSummary, Result } from '../../preload/contract.ts';
import { projectOf } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { Changes } from '../changes/changes.ts';
import type { Chats } from '../chats/chats.ts';
import type { Stores } from '../checkpoints/stores.ts';
import { splitPaths } from '../git/git.ts';
import { headOf, type Repository } from '../git/repository.ts';
import { unsavedWork } from '../git/worktree/unsaved-work.ts';
import { addWorktree, ignoredFiles, removeWorktree } from '../git/worktrees.ts';
import type { Branching } from './branching.ts';
import type { Preferences } from './preferences.ts';
import { branchLabel, WorktreeBranches } from './worktree-branches.ts';

export interface WorktreesDependencies {
  readonly chats: Chats;
  readonly changes: Changes;
  readonly branching: Branching;
  readonly isInTerminal: (id: SessionID) => boolean;
  readonly stores: Stores;
  readonly repositoryAt: (folder: string) => Promise<Repository | null>;
  readonly preferences: Preferences;
  readonly worktreesFolder: string;
  readonly setTrusted: (folder: string, isTrusted: boolean) => Promise<void>;
}

const USUALLY_COPIED = /(^|\/)\.env(\.|rc$|$)/;

/** Chats that work in a worktree and branch of their own. */
export class Worktrees {
  readonly #dependencies: WorktreesDependencies;

  constructor(dependencies: WorktreesDependencies) {
    this.#dependencies = dependencies;
  }

  /** Call it once the chats are loaded. */
  watchBranches(): void {
    const { chats, repositoryAt } = this.#dependencies;
    new WorktreeBranches(chats, async (folder) =>
      this.#isTrusted(folder) ? repositoryAt(folder) : null,
    ).start();
  }

  /** Null where no worktree can be made. */
  async offer(id: SessionID): Promise<Result<'worktreeOffer'>> {
    const { changes, preferences } = this.#dependencies;
    const repository = await changes.repositoryOf(id).catch(() => null);
    if (!repository || !(await headOf(repository))) return null;
    const [files, remembered] = [
      await ignoredFiles(repository),
      preferences.get('copiedFiles')[repository.root],
    ];
    return files.map((path) => ({ path, isChosen: remembered?.includes(path) ?? USUALLY_COPIED.test(path) }));
  }

  /** Resolves to the place for a chat in the new worktree. */
  async add(
    id: SessionID,
    branch: string,
    copied: readonly string[],
  ): Promise<Pick<ChatSummary, 'folder' | 'worktree'>> {
    const { changes, preferences, worktreesFolder, setTrusted } = this.#dependencies;
    const repository = await changes.repositoryOf(id);
    const parent = join(worktreesFolder, randomUUID().slice(0, 8));
    await mkdir(parent, { recursive: true });
    const root = join(await realpath(parent), basename(repository.root));
    const folder = await addWorktree(repository, root, branch, copied).catch(async (error: unknown) => {
      await rmdir(parent).catch(() => {});
      throw error;
    });
    await preferences.set('copiedFiles', {
      ...preferences.get('copiedFiles'),
      [repository.root]: [...copied],
    });
    // It holds a trusted folder's own files.
    await setTrusted(folder, true);
    return { folder, worktree: { project: repository.folder, root, branch } };
  }

  /** Moves a chat to where its agent says that it works, if that is another working tree of the same repository. */
  async follow(id: SessionID, reported: string): Promise<void> {
    const { chats, repositoryAt, setTrusted } = this.#dependencies;
    const { log, checkpoints } = await chats.get(id);
    const project = projectOf(log.summary);
    const home = await repositoryAt(project);
    if (!home) return;
    // Git runs in the folder that the agent names only once the trusted repository has vouched for it.
    const roots = splitPaths(await home.git(['worktree', 'list', '--porcelain', '-z'])).flatMap(
      (line) => /^worktree (.*)/s.exec(line)?.[1] ?? [],
    );
    const real = await realpath(reported);
    const root = roots.filter((each) => isWithin(each, real)).sort((a, b) => b.length - a.length)[0];
    if (!root || root === (log.summary.worktree?.root ?? home.root)) return;

    const there = root === home.root ? null : await repositoryAt(real);
    if (there) await setTrusted(real, true);
    const stored = log.changeSummary(
      there
        ? { folder: real, worktree: { project, root, branch: await branchLabel(there) } }
        : { folder: project, worktree: undefined },
    );
    checkpoints.moved();
    await stored;
  }

  /** Removes nothing if that would lose work that the user has not agreed to lose, and says what that is. */
  async remove({ chatID: id, agreedTo }: RemoveWorktree): Promise<UnsavedWork | null> {
    const { chats, changes, stores, repositoryAt, setTrusted, branching, isInTerminal, worktreesFolder } =
      this.#dependencies;
    const worktree = chats.summary(id)?.worktree;
    if (!worktree) throw new Error('This chat has no worktree.');
    const chatsInside = (): ChatSummary[] =>
      chats.summaries.filter(({ folder }) => isWithin(worktree.root, folder));
    const checkIdle = (): void => {
      if (chatsInside().some((chat) => isAtWork(chat) || isInTerminal(chat.id)))
        throw new Error('An agent is still at work in this worktree.');
    };
    checkIdle();

    let keptBranches: string[] = [];
    if (existsSync(worktree.root)) {
      const [repository, project] = [await changes.repositoryOf(id), await repositoryAt(worktree.project)];
      if (!project) throw new Error(`The worktree’s repository is no longer at ${worktree.project}.`);
      if (repository.root !== worktree.root) throw new Error(`${worktree.root} is no longer a worktree.`);
      const toAsk = agreedTo === null && (await unsavedWork(repository, project));
      if (toAsk) return toAsk;

      checkIdle();
      const folders = [...new Set(chatsInside().map(({ folder }) => folder))].filter((folder) =>
        this.#isTrusted(folder),
      );
      try {
        // This ends the agents and shells that are in it, so that nothing is written after the last look.
        for (const folder of folders) await setTrusted(folder, false);
        const unsaved = await unsavedWork(repository, project);
        if (unsaved && unsaved.fingerprint !== agreedTo) return unsaved;
        const isOwn = isWithin(await realpath(dirname(worktreesFolder)), worktree.root);
        keptBranches = await removeWorktree(repository, project, isOwn);
        if (isOwn) await rmdir(dirname(worktree.root)).catch(() => {});
      } finally {
        if (existsSync(worktree.root)) for (const folder of folders) await setTrusted(folder, true);
      }
    }

    const kept = keptBranches.map((name) => ` The branch ${name} is kept.`).join('');
    for (const chat of chats.summaries.filter((each) => each.worktree?.root === worktree.root)) {
      const { log } = await chats.get(chat.id);
      const notice = {
        level: 'info',
        text: `The worktree was removed.${kept} This chat goes on in ${worktree.project}.`,
      } as const;
      if (log.head.lastTurnID)
        log.record({ type: 'notice', notice, at: Date.now(), turnID: log.head.lastTurnID });
      await branching.carryOver(chat.id);
      await Promise.all([
        stores.forgetFolder(chat.folder),
        log.changeSummary({ folder: worktree.project, worktree: undefined }),
      ]);
    }
    return null;
  }

  #isTrusted(folder: string): boolean {
    return this.#dependencies.preferences.get('trustedFolders').includes(folder);
  }
}
