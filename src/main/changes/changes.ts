import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DiffHunk, FolderSnapshot, SessionID, TurnID } from '@parley/agent-chat';
import { AgentError } from '@parley/agent-chat';
import type { Restore, RestoreTarget, Scope, Trees } from '../../preload/changes.ts';
import type { ChangedFile, ChangeSet, RestorePreview } from '../../preload/changes.ts';
import type { ChatSummary } from '../../preload/contract.ts';
import { shareFiles } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { Chats } from '../chats/chats.ts';
import { entriesBetween, filesBetween, hunksOfFile, realChanges, type TreeEntryChange } from '../git/diff.ts';
import { isAmong } from '../git/paths.ts';
import { refsOf } from '../git/refs.ts';
import { headOf, type Repository } from '../git/repository.ts';
import { applyChanges, ignoredIn } from '../git/restore.ts';
import type { Shadow } from '../git/shadow.ts';
import { changesToRevert } from '../git/uncommitted.ts';
import type { Journal } from '../journal/journal.ts';
import { authorshipOf } from './authorship.ts';
import type { Snapshots } from './snapshots.ts';

const MAX_RESTORES = 50;

export interface ChangesDependencies {
  readonly chats: Chats;
  readonly journal: Journal;
  readonly snapshots: Snapshots;
  readonly knownEdits: (id: SessionID, turnID: TurnID | null) => Promise<ChangedFile[]>;
  readonly isInTerminal: (id: SessionID) => boolean;
}

/** The two ends of a scope. With no `to`, it runs until now. */
interface Span {
  readonly from: FolderSnapshot;
  readonly to: FolderSnapshot | undefined;
  readonly since: number;
}

interface Plan {
  readonly changes: TreeEntryChange[];
  readonly contested: ReadonlySet<string>;
  readonly skipped: string[];
  readonly since: number;
  /** Null for the last commit, whose files go through the user's filters. */
  readonly target: FolderSnapshot | null;
}

/** A file that is to come back, yet is there, has come to be ignored, and nobody has seen what became of it. */
const hiddenAmong = ({ root }: Repository, changes: readonly TreeEntryChange[]): string[] =>
  changes.flatMap(({ path, status }) => (status === 'added' && existsSync(join(root, path)) ? path : []));

/** What has changed in a chat's folder, and the way back. */
export class Changes {
  readonly #dependencies: ChangesDependencies;

  constructor(dependencies: ChangesDependencies) {
    this.#dependencies = dependencies;
  }

  async list(id: SessionID, scope: Scope): Promise<ChangeSet> {
    const { snapshots, knownEdits } = this.#dependencies;
    const folder = await this.#folderOf(id);
    const restores = await this.restores(id);
    const span = await this.#spanOf(id, scope);
    const listed = await snapshots.use(folder, id, async (shadow): Promise<ChangeSet | null> => {
      const { repository } = shadow;
      if (!span) return null;
      const end = span.to ?? (await shadow.snapshot(refsOf(id)));
      const trees = { from: span.from.tree, to: end.tree };
      const skipped = [...new Set([...end.skipped, ...span.from.skipped])];
      const files = await realChanges(repository, await filesBetween(repository.git, trees), skipped);
      return { root: repository.root, files, trees, isRepository: true, skipped, restores };
    });
    if (listed) return listed;
    const files = await knownEdits(id, scope.type === 'turn' ? scope.turnID : null);
    return {
      root: folder,
      files,
      trees: null,
      isRepository: (await snapshots.repository(folder)) !== null,
      skipped: [],
      restores,
    };
  }

  async restores(id: SessionID): Promise<ChangeSet['restores']> {
    return (await this.#restoresOf(id)).map(({ at, count }) => ({ at, count }));
  }

  async hunks(id: SessionID, trees: Trees, paths: readonly string[]): Promise<DiffHunk[]> {
    return hunksOfFile((await this.repositoryOf(id)).git, trees, paths);
  }

  async repositoryOf(id: SessionID): Promise<Repository> {
    const repository = await this.#dependencies.snapshots.repository(await this.#folderOf(id));
    if (!repository) throw new Error('This folder is not in a git repository.');
    return repository;
  }

  /** Null where there is no checkpoint to go back to. */
  async preview(id: SessionID, target: RestoreTarget): Promise<RestorePreview | null> {
    return this.#dependencies.snapshots.use(await this.#folderOf(id), id, async (shadow) => {
      const plan = await this.#plan(id, target, shadow);
      if (!plan) return null;
      const others = this.#neighboursOf(id).filter(
        (chat) =>
          chat.id !== id &&
          chat.title !== null &&
          !chat.isArchived &&
          (isAtWork(chat) || chat.updatedAt > plan.since),
      );
      return {
        root: shadow.repository.root,
        files: plan.changes.map(({ path, status }) => ({
          path,
          status,
          isContested: plan.contested.has(path),
        })),
        skipped: plan.skipped,
        hasHeadMoved: plan.target !== null && plan.target.head !== (await headOf(shadow.repository)),
        otherChats: others.map(({ title }) => title ?? ''),
      };
    });
  }

  /** Changes only `paths`, which the user has seen in a preview. Resolves to the restore's time, by which it is undone. */
  async restore(
    id: SessionID,
    target: RestoreTarget,
    paths: readonly string[],
  ): Promise<{ at: number; left: string[] }> {
    const { snapshots, chats, isInTerminal } = this.#dependencies;
    const done = await snapshots.use(await this.#folderOf(id), id, async (shadow) => {
      const working = this.#neighboursOf(id).find((chat) => isAtWork(chat) || isInTerminal(chat.id));
      if (working) throw new Error(`“${working.title ?? 'New chat'}” is still at work in this folder.`);
      const plan = await this.#plan(id, target, shadow);
      if (!plan) return null;

      // A file that is in the way may be an ignored one, which only this snapshot would hold.
      const seen = new Set(paths);
      const before = await shadow.snapshot(
        refsOf(id),
        plan.changes.flatMap(({ path }) => (seen.has(path) ? path : [])),
      );
      const changes = plan.changes.filter(({ path }) => seen.has(path) && !before.skipped.includes(path));
      const [at, earlier] = [Date.now(), (await this.#restoresOf(id)).slice(1 - MAX_RESTORES)];
      const save = (after: FolderSnapshot, count: number): Promise<void> =>
        chats.saveView(id, {
          restores: [...earlier, { at, count, before, after, paths: changes.map(({ path }) => path) }],
        });

      // The way back is stored before any file changes.
      await save(before, changes.length);
      if (chats.storageError) throw new AgentError(chats.storageError);
      const left = await applyChanges(
        shadow.repository,
        plan.target ? shadow.git : shadow.repository.git,
        changes,
        plan.target?.modes ?? before.modes,
      );
      await save(
        await shadow.snapshot(
          refsOf(id),
          changes.map(({ path }) => path).filter((path) => !left.includes(path)),
        ),
        changes.length - left.length,
      );
      return { at, left: [...left, ...before.skipped.filter((path) => seen.has(path))] };
    });
    if (!done) throw new Error('There is no checkpoint to go back to.');
    return done;
  }

  async #plan(id: SessionID, target: RestoreTarget, shadow: Shadow): Promise<Plan | null> {
    const { repository } = shadow;

    const undone =
      target.type === 'scope' && target.scope.type === 'restore'
        ? await this.#restoreAt(id, target.scope.at)
        : undefined;
    const now = await shadow.snapshot(refsOf(id), undone?.paths);

    if (target.type === 'scope' && target.scope.type === 'uncommitted') {
      const changes = await changesToRevert(repository, target.paths);
      return {
        changes,
        contested: new Set(hiddenAmong(repository, changes)),
        skipped: [],
        since: Infinity,
        target: null,
      };
    }

    const span = await this.#spanOf(
      id,
      target.type === 'scope' ? target.scope : { type: 'turn', turnID: target.turnID },
    );
    if (span?.from.folder !== now.folder) return null;
    const { during, contested } =
      target.type === 'scope'
        ? {
            during: new Set(target.paths ?? undone?.paths),
            contested: new Set(
              (await entriesBetween(repository, { from: (span.to ?? now).tree, to: now.tree })).map(
                ({ path }) => path,
              ),
            ),
          }
        : await authorshipOf(
            repository,
            await this.#dependencies.journal.checkpoints(id, { from: target.turnID }),
            await this.#restoresOf(id),
            now,
          );

    const all = (await entriesBetween(repository, { from: now.tree, to: span.from.tree })).filter(
      ({ path }) => during.has(path),
    );
    const deleted = all.flatMap(({ path, status }) => (status === 'deleted' ? path : []));
    const unseen = undone ? [] : await ignoredIn(shadow, span.from.tree, deleted);
    const skipped = [...new Set([...span.from.skipped, ...now.skipped, ...unseen])];

    return {
      changes: all.filter(({ path }) => !isAmong(skipped, path)),
      contested: new Set([...contested, ...hiddenAmong(repository, all)]),
      skipped,
      since: span.since,
      target: span.from,
    };
  }

  async #spanOf(id: SessionID, scope: Scope): Promise<Span | null> {
    const { journal, chats } = this.#dependencies;
    if (scope.type === 'uncommitted') return null;
    if (scope.type === 'restore') {
      const restore = await this.#restoreAt(id, scope.at);
      return restore ? { from: restore.before, to: restore.after, since: restore.at } : null;
    }
    const folder = chats.summary(id)?.folder;
    const checkpoints = await journal.checkpoints(
      id,
      scope.type === 'turn' ? { only: scope.turnID } : { firstIn: folder ?? '' },
    );
    const first = checkpoints.findLast(({ when }) => when === 'before');
    const last = checkpoints.find(
      ({ when, snapshot }) => when === 'after' && snapshot.folder === first?.snapshot.folder,
    );
    return first ? { from: first.snapshot, to: last?.snapshot, since: first.at } : null;
  }

  async #restoresOf(id: SessionID): Promise<readonly Restore[]> {
    return (await this.#dependencies.journal.view(id)).restores ?? [];
  }

  async #restoreAt(id: SessionID, at: number): Promise<Restore | undefined> {
    return (await this.#restoresOf(id)).find((restore) => restore.at === at);
  }

  #neighboursOf(id: SessionID): ChatSummary[] {
    const { chats } = this.#dependencies;
    const own = chats.summary(id);
    return chats.summaries.filter((chat) => own && shareFiles(own, chat));
  }

  /** Once the folder is known to be trusted, and its checkpoints are stored. */
  async #folderOf(id: SessionID): Promise<string> {
    const chat = await this.#dependencies.chats.get(id);
    chat.checkCanRun();
    await chat.checkpoints.settled;
    await chat.log.flush();
    return chat.log.summary.folder;
  }
}
