import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SessionID } from '@parley/agent-chat';
import { AGENTS } from '@parley/agent-chat/agents';
import type { Push, Workspace as WorkspaceState } from '../../preload/contract.ts';
import type { Settings } from '../../preload/settings.ts';
import { checkAgentSettings, Launcher } from '../agents/launcher.ts';
import { Chats } from '../chats/chats.ts';
import type { DataFolder } from '../data-folder.ts';
import { realFolder } from '../files/real-folder.ts';
import type { Journal } from '../journal/journal.ts';
import { ShellCommands } from '../shell/shell-commands.ts';
import { Preferences } from './preferences.ts';

export interface WorkspaceDependencies {
  readonly folders: DataFolder;
  readonly journal: Journal;
  readonly label: string | null;
  readonly push: (push: Push) => void;
  readonly isWindowInSight: () => boolean;
  readonly logError: (error: unknown) => void;
}

/** The chats, the folders that the user trusts, the settings, and which chat is shown. */
export class Workspace {
  readonly chats: Chats;
  readonly launcher: Launcher;
  readonly shellCommands: ShellCommands;
  readonly preferences: Preferences;
  readonly journal: Journal;
  readonly #dependencies: WorkspaceDependencies;

  /** Rejects if the journal cannot be used. */
  static async open(dependencies: WorkspaceDependencies): Promise<Workspace> {
    const overview = await dependencies.journal.overview();
    const workspace = new Workspace(
      dependencies,
      new Preferences(overview.preferences, dependencies.journal),
    );
    await workspace.chats.restore(overview);
    return workspace;
  }

  private constructor(dependencies: WorkspaceDependencies, preferences: Preferences) {
    const { folders, journal, push, logError } = dependencies;
    this.#dependencies = dependencies;
    this.journal = journal;
    this.preferences = preferences;
    this.launcher = new Launcher(folders, () => this.settings, logError);
    this.shellCommands = new ShellCommands(folders.runs);
    this.chats = new Chats({
      journal,
      prepare: (summary, head, tap) => this.launcher.prepare(summary, head, tap),
      isTrusted: (folder) => preferences.get('trustedFolders').includes(folder),
      costLimitUSD: () => this.settings.costLimitUSD,
      isInSight: (id) => this.isInSight(id),
      eraseFiles: (id) => rm(join(folders.rawStreams, id), { recursive: true, force: true }),
    })
      .on('update', (chatID, update) => push({ type: 'chatUpdate', chatID, update }))
      .on('changed', (summary) => push({ type: 'chatChanged', summary }))
      .on('removed', (chatID) => push({ type: 'chatRemoved', chatID }))
      .on('storage', (storageError) => this.#changed({ storageError }));
  }

  get settings(): Settings {
    return this.preferences.get('settings');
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
      storageError: this.chats.storageError,
    };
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
    await this.reveal(await this.chats.create(await realFolder(path), AGENTS[0].profile.kind));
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

  async setTrusted(folder: string, isTrusted: boolean): Promise<void> {
    const others = this.preferences.get('trustedFolders').filter((trusted) => trusted !== folder);
    const trustedFolders = isTrusted ? [...others, folder] : others;
    try {
      await this.preferences.set('trustedFolders', trustedFolders);
    } finally {
      this.#changed({ trustedFolders });
      if (!isTrusted) await this.chats.haltWhere((chat) => chat.folder === folder, null);
    }
  }

  async saveSettings(settings: Settings): Promise<void> {
    checkAgentSettings(settings);
    const agentsChanged =
      JSON.stringify([settings.agents, settings.saveRawStreams]) !==
      JSON.stringify([this.settings.agents, this.settings.saveRawStreams]);
    await this.preferences.set('settings', settings);
    if (agentsChanged) await this.chats.retireAgents();
  }

  #changed(change: Partial<WorkspaceState>): void {
    this.#dependencies.push({ type: 'workspaceChanged', change });
  }
}
