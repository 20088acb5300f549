import { realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AgentInput, TurnID } from '@parley/agent-chat';
import { type AgentKind, type SessionID, toAssistantError } from '@parley/agent-chat';
import { agentOfKind, AGENTS } from '@parley/agent-chat/agents';
import type { ChatSummary, ExportFormat, Push, Workspace as WorkspaceState } from '../../preload/contract.ts';
import type { Settings } from '../../preload/settings.ts';
import type { Environment } from '../agents/environment.ts';
import { checkAgentSettings, Launcher } from '../agents/launcher.ts';
import { type Keychain, SavedEnvironments } from '../agents/saved-environments.ts';
import { Changes } from '../changes/changes.ts';
import { UncommittedWork } from '../changes/uncommitted-work.ts';
import { Chats } from '../chats/chats.ts';
import { TurnCheckpoints } from '../chats/turn-checkpoints.ts';
import { Actions } from '../checkpoints/actions.ts';
import { Migration } from '../checkpoints/migration.ts';
import { Stores } from '../checkpoints/stores.ts';
import type { DataFolder } from '../data-folder.ts';
import { describeFile } from '../files/describe-file.ts';
import { remove } from '../files/folders.ts';
import { realFolder } from '../files/real-folder.ts';
import { findRepository } from '../git/repository.ts';
import type { Journal } from '../journal/journal.ts';
import type { LibraryService } from '../library/library-service.ts';
import type { Library } from '../library/library.ts';
import { Restores } from '../restore/restores.ts';
import type { Search } from '../search/search.ts';
import { ShellCommands } from '../shell/shell-commands.ts';
import { Screens } from '../terminal/screens.ts';
import type { Across } from '../workers/thread.ts';
import { Branching } from './branching.ts';
import { openHistory } from './history.ts';
import { Preferences } from './preferences.ts';
import { Terminals } from './terminals.ts';
import type { Threads } from './threads.ts';
import { Worktrees } from './worktrees.ts';

export interface WorkspaceDependencies {
  readonly folders: DataFolder;
  readonly journal: Journal;
  readonly threads: Threads;
  readonly keychain: Keychain;
  readonly label: string | null;
  readonly push: (push: Push) => void;
  readonly isWindowInSight: () => boolean;
  readonly logError: (error: unknown) => void;
}

/** The chats, the folders that the user trusts, the settings, and which chat is shown. */
export class Workspace {
  readonly chats: Chats;
  readonly environments: SavedEnvironments;
  readonly launcher: Launcher;
  readonly shellCommands: ShellCommands;
  readonly screens: Screens;
  readonly terminals: Terminals;
  readonly library: Library;
  readonly search: Search;
  readonly changes: Changes;
  readonly restores: Restores;
  readonly uncommitted: UncommittedWork;
  readonly branching: Branching;
  readonly worktrees: Worktrees;
  readonly preferences: Preferences;
  readonly journal: Journal;
  readonly #dependencies: WorkspaceDependencies;
  readonly #stores: Stores;
  readonly #migration: Migration;
  /** The part of the state that is only pushed, kept for a page that loads later. */
  #background: Pick<WorkspaceState, 'importProgress' | 'indexProgress' | 'indexVersion'> = {
    importProgress: null,
    indexProgress: null,
    indexVersion: 0,
  };

  /** Rejects if the journal cannot be used. */
  static async open(dependencies: WorkspaceDependencies): Promise<Workspace> {
    const overview = await dependencies.journal.overview();
    const workspace = new Workspace(
      dependencies,
      new Preferences(overview.preferences, dependencies.journal),
    );
    await workspace.chats.restore(overview);
    workspace.worktrees.watchBranches();
    return workspace;
  }

  private constructor(dependencies: WorkspaceDependencies, preferences: Preferences) {
    const { folders, journal, threads, push, logError } = dependencies;
    const toast = (text: string): void => push({ type: 'toast', text });
    this.#dependencies = dependencies;
    this.journal = journal;
    this.preferences = preferences;
    this.environments = new SavedEnvironments(dependencies.keychain, {
      read: () => preferences.get('settings').environments,
      write: (environments) => preferences.set('settings', { ...this.settings, environments }),
    });
    this.launcher = new Launcher(
      folders,
      () => this.settings,
      this.environments,
      (sessionID, chatID) => this.library.claim(sessionID, chatID),
      logError,
    );
    this.screens = new Screens(folders.runs)
      .on('changed', (terminals) => this.#changed({ terminals }))
      .on('output', (id, data, isWhole) => push({ type: 'terminalOutput', id, data, isWhole }));
    this.shellCommands = new ShellCommands(folders.runs);
    const environment = (): Promise<Environment> => this.launcher.environment();
    const stores = (this.#stores = new Stores({ path: folders.checkpoints, environment, logError }));
    const migration = (this.#migration = new Migration({ journal, stores, environment, logError }));
    const actions = new Actions();
    const isInTerminal = (id: SessionID): boolean => this.screens.has(`agent/${id}`);
    const isTrusted = this.isTrusted.bind(this);
    this.chats = new Chats({
      journal,
      checkpointsOf: (log) => new TurnCheckpoints(log, { stores, actions, journal, environment, isTrusted }),
      agentMoved: (id, path) => void this.worktrees.follow(id, path).catch(logError),
      prepare: async (log, hooks) => {
        await this.library.catchUp(log.summary.id, { isOver: true, isBeforeStart: true });
        const knownTurns = log.head.configuration.isBehind
          ? await log.flush().then(() => journal.knownTurns(log.summary.id))
          : null;
        return this.library.withForkSource(log, folders.runs, (head) =>
          this.launcher.prepare(log.summary, head, hooks, knownTurns),
        );
      },
      sessionNamed: (sessionID, chatID) => void this.library.claim(sessionID, chatID).catch(logError),
      leaveOutRefused: (id, next) => this.branching.leaveOutRefused(id, next),
      brief: (id) => this.brief(id, null),
      agentExited: () => this.library.scan(),
      isInTerminal,
      isTrusted,
      costLimitUSD: () => this.settings.costLimitUSD,
      isInSight: (id) => this.isInSight(id),
      eraseFiles: async (id, folder) => {
        // A repository that cannot be written to must not keep the chat's text from being erased.
        await migration.discard(id).catch(logError);
        await stores.eraseChat(id);
        if (!this.chats.summaries.some((chat) => chat.folder === folder)) await stores.forgetFolder(folder);
        await Promise.all([
          rm(join(folders.rawStreams, id), { recursive: true, force: true }),
          this.search.erase(id),
        ]);
      },
    })
      .on('update', (chatID, update) => push({ type: 'chatUpdate', chatID, update }))
      .on('changed', (summary) => push({ type: 'chatChanged', summary }))
      .on('removed', (chatID) => push({ type: 'chatRemoved', chatID }))
      .on('eraseFailed', (error) =>
        toast(`A deleted chat could not be erased yet. ${toAssistantError(error).message}`),
      )
      .on('storage', () => this.#changed(this.#storageState));
    const { library, search } = openHistory({
      chats: this.chats,
      journal,
      use: threads.library,
      environmentOf: (agent) => this.launcher.environmentOf(agent),
      shownChatID: () => preferences.get('shownChatID'),
      search: {
        indexPath: folders.searchIndex,
        useReader: threads.searchReader,
        useWriter: threads.searchWriter,
        logError,
      },
      changed: (change) => this.#changed(Object.assign(this.#background, change)),
      toast,
    });
    [this.library, this.search] = [library, search];
    const migrated = (id: SessionID): Promise<void> => migration.of(id);
    const shared = { migrated, chats: this.chats, journal, stores, environment, isInTerminal };
    this.changes = new Changes({
      ...shared,
      knownEdits: (id, turnID) =>
        this.#readChat(id, (service, summary) => service.knownEdits(summary, turnID)),
    });
    this.uncommitted = new UncommittedWork(async (id) => {
      (await this.chats.get(id)).checkCanRun();
      return findRepository(this.folderOf(id), await this.launcher.environment());
    });
    this.branching = new Branching({
      ...shared,
      library,
      launcher: this.launcher,
      brief: (id, turnID) => this.brief(id, turnID),
      logError,
    });
    this.restores = new Restores({
      ...shared,
      changes: this.changes,
      prepareRewind: (id, turnID) => this.branching.prepareRewind(id, turnID),
    });
    this.worktrees = new Worktrees({
      ...shared,
      repositoryAt: async (folder) => findRepository(folder, await environment()),
      changes: this.changes,
      branching: this.branching,
      preferences,
      worktreesFolder: folders.worktrees,
      setTrusted: (folder, isTrusted) => this.setTrusted(folder, isTrusted),
    });
    this.terminals = new Terminals({
      screens: this.screens,
      chats: this.chats,
      library,
      launcher: this.launcher,
      toast,
      reveal: (id) => this.reveal(id),
    });
  }

  get settings(): Settings {
    const { environments: _, ...settings } = this.preferences.get('settings');
    return settings;
  }

  get state(): WorkspaceState {
    const shownChatID = this.preferences.get('shownChatID');
    return {
      chats: this.chats.summaries,
      shownChatID: shownChatID && this.chats.summary(shownChatID) ? shownChatID : null,
      trustedFolders: this.preferences.get('trustedFolders'),
      settings: this.settings,
      agents: AGENTS.map(({ profile }) => profile),
      homeFolder: homedir(),
      label: this.#dependencies.label,
      ...this.#storageState,
      terminals: this.screens.ids,
      ...this.#background,
    };
  }

  get #storageState(): Pick<WorkspaceState, 'storageError' | 'chatStorageErrors'> {
    const { storageError, chatStorageErrors } = this.chats;
    return { storageError, chatStorageErrors };
  }

  isInSight(id: SessionID): boolean {
    return id === this.preferences.get('shownChatID') && this.#dependencies.isWindowInSight();
  }

  folderOf(id: SessionID): string {
    const summary = this.chats.summary(id);
    if (!summary) throw new Error('This chat no longer exists.');
    return summary.folder;
  }

  async openFolder(path: string): Promise<void> {
    const kind = this.preferences.get('agentKind') ?? (await this.launcher.firstInstalled());
    await this.reveal(await this.chats.create(await realFolder(path), kind));
  }

  /** Puts a chat with another agent, or in another folder, in the place of a blank one, with its draft. */
  async replaceBlank(
    id: SessionID,
    change: () => Promise<Partial<Pick<ChatSummary, 'agentKind' | 'folder' | 'worktree'>>>,
  ): Promise<void> {
    const { head, summary } = (await this.chats.get(id)).log;
    if (head.lastTurnID || head.queue.length > 0)
      throw new Error('This chat has begun, so its agent and folder are settled.');
    const { folder, agentKind, worktree } = { ...summary, ...(await change()) };
    const next = await this.chats.create(folder, agentOfKind(agentKind).profile.kind, worktree);
    if (next === id) return;
    const { inputDraft, attachments } = await this.journal.view(id);
    await this.chats.saveView(next, { inputDraft, attachments });
    await Promise.all([this.reveal(next), this.terminals.endOfChats(id), this.chats.delete(id)]);
  }

  async brief(id: SessionID, lastTurnID: TurnID | null): Promise<string> {
    // Checkpoints also know what commands changed.
    const changed = lastTurnID ? null : await this.changes.list(id, { type: 'chat' }).catch(() => null);
    const paths = changed?.files.map(({ path }) => join(changed.root, path)) ?? [];
    return this.#readChat(id, (service, summary) => service.brief(summary, lastTurnID, paths));
  }

  briefAttachments(id: SessionID): Promise<AgentInput[]> {
    return this.#readChat(id, (service) => service.briefAttachments(id));
  }

  /** A folder gets a new chat, and any other file is taken for a transcript. */
  async openPath(path: string): Promise<void> {
    const file = await describeFile(path);
    if (file) await this.reveal(await this.library.openFile(await realpath(path)));
    else await this.openFolder(path);
  }

  copiedText(id: SessionID): Promise<string> {
    return this.#readChat(id, (service, summary) => service.copiedText(summary));
  }

  export(id: SessionID, format: ExportFormat, path: string): Promise<void> {
    return this.#readChat(id, (service, summary) => service.export(summary, format, path));
  }

  /** For when the launch is over. */
  async tidyCheckpoints(): Promise<void> {
    await this.#migration.ofAll();
    await remove(this.#dependencies.folders.oldCheckpointCache);
    this.#stores.tidySoon();
  }

  /** For a window that has gone, or is loading anew. */
  detachAll(): void {
    this.chats.detachAll();
    this.screens.detachAll();
  }

  async shutDown(): Promise<void> {
    this.search.close();
    this.#stores.close();
    await Promise.all([
      this.library.close(),
      this.restores.settled,
      this.screens.endAll(),
      this.chats.shutDown(),
      this.shellCommands.stopAll(),
    ]);
  }

  /** Makes the window show a chat. */
  async reveal(shownChatID: SessionID): Promise<void> {
    this.#changed({ shownChatID });
    await this.noteShown(shownChatID);
  }

  /** Hears from the window which chat it shows. */
  async noteShown(id: SessionID | null): Promise<void> {
    await Promise.all([
      this.preferences.set('shownChatID', id).catch(this.#dependencies.logError),
      this.markShownAsRead(),
    ]);
  }

  async markShownAsRead(): Promise<void> {
    const id = this.preferences.get('shownChatID');
    if (id && this.isInSight(id) && this.chats.summary(id)?.isUnread)
      await (await this.chats.get(id)).log.changeSummary({ isUnread: false });
  }

  isTrusted(folder: string): boolean {
    return this.preferences.get('trustedFolders').includes(folder);
  }

  async setTrusted(folder: string, isTrusted: boolean): Promise<void> {
    const others = this.preferences.get('trustedFolders').filter((trusted) => trusted !== folder);
    const trustedFolders = isTrusted ? [...others, folder] : others;
    try {
      await this.preferences.set('trustedFolders', trustedFolders);
    } finally {
      this.#changed({ trustedFolders });
      const ids = isTrusted
        ? []
        : this.chats.summaries.flatMap((chat) => (chat.folder === folder ? chat.id : []));
      await Promise.all([
        this.chats.haltWhere(({ id }) => ids.includes(id), null),
        this.terminals.endOfChats(...ids),
      ]);
    }
  }

  async saveSettings(settings: Settings): Promise<void> {
    checkAgentSettings(settings);
    const agentsChanged =
      JSON.stringify([settings.agents, settings.saveRawStreams]) !==
      JSON.stringify([this.settings.agents, this.settings.saveRawStreams]);
    await this.preferences.set('settings', { ...this.preferences.get('settings'), ...settings });
    if (agentsChanged) await this.#agentsChanged();
  }

  async saveEnvironment(kind: AgentKind, text: string): Promise<void> {
    await this.environments.save(kind, text);
    await this.#agentsChanged();
  }

  async #agentsChanged(): Promise<void> {
    this.library.scan();
    await this.chats.retireAgents();
  }

  #readChat<Result>(
    id: SessionID,
    read: (service: Across<LibraryService>, summary: ChatSummary) => Promise<Result>,
  ): Promise<Result> {
    return this.#dependencies.threads.library(async (service) => {
      const { log } = await this.chats.get(id);
      await log.flush();
      return read(service, log.summary);
    });
  }

  #changed(change: Partial<WorkspaceState>): void {
    this.#dependencies.push({ type: 'workspaceChanged', change });
  }
}
