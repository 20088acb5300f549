import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import {
  type AgentInput,
  type AgentKind,
  type AssistantError,
  type ChatHead,
  EMPTY_HEAD,
  SessionID,
  toAssistantError,
} from '@parley/agent-chat';
import type { ChatView } from '../../preload/chat-view.ts';
import type { ChatSummary, ChatUpdate, PageRequest, Payload } from '../../preload/contract.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import { UNDO_DELETE_MS } from '../../preload/undo.ts';
import { isStorageError } from '../journal/errors.ts';
import type { Journal } from '../journal/journal.ts';
import type { Overview, TurnRange } from '../journal/store.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import { ChatLog } from './chat-log.ts';
import { Chat, type ChatDependencies } from './chat.ts';
import { LoadedChats } from './loaded-chats.ts';

/** An attachment that has left a draft or a queue may be on its way back, by way of the window. */
export const RELEASE_AFTER_MS = 10_000;

export interface ChatsDependencies extends Omit<ChatDependencies, 'storageError' | 'withContents'> {
  readonly journal: Journal;
  isInSight(id: SessionID): boolean;
  /** Erases what is kept of a chat outside the journal. */
  eraseFiles(id: SessionID, folder: string): Promise<void>;
}

interface ChatsEvents {
  update: [id: SessionID, update: ChatUpdate];
  changed: [summary: ChatSummary, before: ChatSummary | undefined];
  removed: [id: SessionID];
  storage: [];
  eraseFailed: [error: unknown];
}

/** Every chat: the summaries of all, and the live state of those in use. */
export class Chats extends EventEmitter<ChatsEvents> {
  readonly #dependencies: ChatsDependencies;
  readonly #journal: Journal;
  readonly #summaries = new Map<SessionID, ChatSummary>();
  readonly #loaded = new LoadedChats(
    ({ log, agent }) => this.#attached.has(log.summary.id) || !agent.isAbsent || log.hasFailed,
  );
  readonly #attached = new Set<SessionID>();
  readonly #deleted = new Map<SessionID, { summary: ChatSummary; timer: NodeJS.Timeout }>();
  readonly #unsavedViews = new Map<SessionID, ChatView>();
  readonly #viewWrites = new WorkQueue();
  #lastViewWrite: Promise<unknown> = Promise.resolve();
  #storageError: AssistantError | null = null;
  readonly #chatStorageErrors = new Map<SessionID, AssistantError>();
  #releaseTimer: NodeJS.Timeout | undefined;

  constructor(dependencies: ChatsDependencies) {
    super();
    this.#dependencies = dependencies;
    this.#journal = dependencies.journal;
  }

  get summaries(): ChatSummary[] {
    return [...this.#summaries.values()];
  }

  get storageError(): AssistantError | null {
    return this.#storageError;
  }

  /** For chats that cannot be saved although the journal works. */
  get chatStorageErrors(): Record<SessionID, AssistantError> {
    return Object.fromEntries(this.#chatStorageErrors);
  }

  summary(id: SessionID): ChatSummary | undefined {
    return this.#summaries.get(id);
  }

  async restore({ chats, liveChatIDs, deletedChats }: Overview): Promise<void> {
    for (const summary of chats) this.#summaries.set(summary.id, summary);
    await Promise.all(
      liveChatIDs.map((id) =>
        this.get(id)
          .then((chat) => chat.recover())
          .catch((error: unknown) => this.#storageFailed(id, error)),
      ),
    );
    for (const summary of deletedChats) void this.#erase(summary);
    void this.#releaseAttachments();
  }

  get(id: SessionID): Promise<Chat> {
    const summary = this.#summaries.get(id);
    if (!summary) return Promise.reject(new Error('This chat no longer exists.'));
    return this.#loaded.use(id) ?? this.#loaded.add(id, this.#load(summary));
  }

  /** A chat in that folder that is still blank serves as the new one. */
  async create(folder: string, agentKind: AgentKind, worktree?: ChatSummary['worktree']): Promise<SessionID> {
    for (const { id, title, activity, isArchived } of this.summaries.filter(
      (chat) => chat.folder === folder && chat.agentKind === agentKind,
    )) {
      if (title !== null || activity !== 'idle' || isArchived) continue;
      const [{ inputDraft, attachments }, { log }] = await Promise.all([
        this.#journal.view(id),
        this.get(id),
      ]);
      if (
        inputDraft ||
        attachments?.length ||
        log.head.queue.length > 0 ||
        log.head.configuration.isModeChosen
      )
        continue;
      await log.changeSummary({ updatedAt: Date.now() });
      return id;
    }
    return this.add({ folder, agentKind, worktree, title: null, updatedAt: Date.now() });
  }

  async add(
    fields: Pick<ChatSummary, 'folder' | 'agentKind' | 'title' | 'updatedAt'> & Partial<ChatSummary>,
    copyOf?: { chatID: SessionID; turns: TurnRange; head: ChatHead },
  ): Promise<SessionID> {
    const id = SessionID.parse(randomUUID());
    const summary: ChatSummary = {
      activity: 'idle',
      isUnread: false,
      isPinned: false,
      isArchived: false,
      ...fields,
      id,
    };
    await this.#journal.createChat(summary, JSON.stringify(copyOf?.head ?? EMPTY_HEAD), copyOf);
    this.#publish(summary);
    return id;
  }

  /** The journal answers in order, so the snapshot lands exactly between two batches. */
  async attach(id: SessionID, at: Payload<'attach'>['at'] = 'position'): Promise<void> {
    this.#attached.add(id);
    const snapshot = await this.#journal.snapshot(id, at);
    const view = { ...snapshot.view, ...this.#unsavedViews.get(id) };
    this.emit('update', id, { type: 'attached', at, snapshot: { ...snapshot, view } });
  }

  detach(id: SessionID): void {
    this.#attached.delete(id);
  }

  detachAll(): void {
    this.#attached.clear();
  }

  async loadTurns(id: SessionID, asked: PageRequest): Promise<void> {
    const page = await this.#journal.pageBeside(id, asked.turnID, asked.side, asked.cut);
    this.emit('update', id, { type: 'page', asked, page });
  }

  async saveView(id: SessionID, change: ChatView): Promise<void> {
    if (!this.#summaries.has(id)) return;
    if (change.attachments) this.#releaseAttachmentsSoon();
    // What failed to be saved goes along, or a later retry would put it over this newer value.
    const view = { ...this.#unsavedViews.get(id), ...change };
    this.#unsavedViews.delete(id);
    // Only the sending waits its turn, since the journal keeps the order from there.
    const sending = this.#viewWrites.run(async () => {
      const { log } = await this.get(id);
      // A draft that was emptied by sending must not reach the disk before the prompt does.
      if (view.inputDraft === '' || view.attachments?.length === 0) await log.flush();
      return [this.#journal.saveView(id, view)] as const;
    });
    await (this.#lastViewWrite = sending
      .then(([saving]) => saving)
      .then(
        () => {
          // An older value that failed meanwhile must not be put over this one.
          const unsaved = this.#unsavedViews.get(id);
          if (unsaved) this.#unsavedViews.set(id, { ...unsaved, ...view });
        },
        (error: unknown) => {
          if (!this.#summaries.has(id)) return;
          this.#unsavedViews.set(id, { ...this.#unsavedViews.get(id), ...view });
          this.#storageFailed(id, error);
        },
      ));
  }

  /** Resolves, once they are stored, to the parts as the draft has them. */
  addToDraft(id: SessionID, input: readonly AgentInput[]): Promise<AgentInput[]> {
    this.#releaseAttachmentsSoon();
    return this.#viewWrites.run(() => this.#journal.addToDraft(id, input));
  }

  async delete(id: SessionID): Promise<void> {
    const chat = await this.get(id);
    await chat.halt(null);
    await this.#journal.markDeleted(id, true);
    if (!this.#summaries.delete(id)) return;
    this.#loaded.delete(id);
    this.#unsavedViews.delete(id);
    this.#chatStorageErrors.delete(id);
    this.#deleted.set(id, {
      summary: chat.log.summary,
      timer: setTimeout(() => void this.#erase(chat.log.summary), UNDO_DELETE_MS),
    });
    this.emit('removed', id);
  }

  async undoDelete(id: SessionID): Promise<void> {
    const deleted = this.#deleted.get(id);
    if (!deleted) throw new Error('It is too late to undo: the chat has been erased.');
    clearTimeout(deleted.timer);
    this.#deleted.delete(id);
    await this.#journal.markDeleted(id, false);
    this.#publish(deleted.summary);
  }

  async haltWhere(
    isWanted: (summary: ChatSummary) => boolean,
    ending: Parameters<Chat['halt']>[0],
  ): Promise<void> {
    await Promise.all(
      (await this.loaded()).filter(({ log }) => isWanted(log.summary)).map((chat) => chat.halt(ending)),
    );
  }

  async retireAgents(): Promise<void> {
    await Promise.all((await this.loaded()).map(({ agent }) => agent.retire()));
  }

  /** Stores all that is on its way, or was held back when the journal failed. Resolves to whether that worked. */
  async saveAll(): Promise<boolean> {
    const logs = (await this.loaded()).map(({ log }) => log);
    await Promise.all([...logs.map((log) => log.flush()), this.#lastViewWrite]);
    await Promise.all([...this.#unsavedViews.keys()].map((id) => this.saveView(id, {})));
    const unsaved = new Set([
      ...logs.flatMap((log) => (log.hasFailed ? log.summary.id : [])),
      ...this.#unsavedViews.keys(),
    ]);
    for (const id of this.#chatStorageErrors.keys()) if (!unsaved.has(id)) this.#chatStorageErrors.delete(id);
    if (unsaved.isSubsetOf(this.#chatStorageErrors)) this.#storageError = null;
    this.emit('storage');
    return unsaved.size === 0;
  }

  async shutDown(): Promise<void> {
    await this.haltWhere(() => true, 'interrupted');
    await this.saveAll();
    await Promise.all([...this.#deleted.values()].map(({ summary }) => this.#erase(summary)));
    await this.#releaseAttachments();
  }

  loaded(): Promise<Chat[]> {
    return this.#loaded.all();
  }

  async #load(summary: ChatSummary): Promise<Chat> {
    const { id } = summary;
    const { head, seq } = await this.#journal.head(id);
    // It names the chat, so that whoever has only the log keeps the whole chat from being collected.
    const keepLoaded = (): void => void this.#loaded.use(chat.log.summary.id);
    const log = new ChatLog({ head: JSON.parse(head) as ChatHead, summary, seq }, this.#journal, {
      isInSight: () => this.#dependencies.isInSight(id),
      stored: (update, changed) => {
        keepLoaded();
        if (update && this.#attached.has(id)) this.emit('update', id, update);
        if (changed && this.#summaries.has(id)) this.#publish(changed);
      },
      queueChanged: () => this.#releaseAttachmentsSoon(),
      failed: (error) => {
        keepLoaded();
        this.#storageFailed(id, error);
      },
    });
    const chat: Chat = new Chat(log, {
      ...this.#dependencies,
      storageError: () => this.#storageError ?? this.#chatStorageErrors.get(id) ?? null,
      withContents: (input) => this.#journal.withContents(input),
    });
    return chat;
  }

  #releaseAttachmentsSoon(): void {
    clearTimeout(this.#releaseTimer);
    this.#releaseTimer = setTimeout(() => void this.#releaseAttachments(), RELEASE_AFTER_MS).unref();
  }

  /** Not while the journal lags behind, since what it lacks may need them. What fails now is done next time. */
  async #releaseAttachments(): Promise<void> {
    clearTimeout(this.#releaseTimer);
    await this.#viewWrites.settled;
    if (!this.#storageError && this.#chatStorageErrors.size === 0)
      await this.#journal.releaseUnusedAttachments().catch(() => {});
  }

  #publish(summary: ChatSummary): void {
    const before = this.#summaries.get(summary.id);
    this.#summaries.set(summary.id, summary);
    this.emit('changed', summary, before);
  }

  /** An agent must not go on changing files with no record of it. Unless the journal itself has failed, other chats go on. */
  #storageFailed(id: SessionID, cause: unknown): void {
    const error = { kind: 'storage', message: toAssistantError(cause).message } as const;
    const isEverywhere = isStorageError(cause);
    if (isEverywhere ? this.#storageError : this.#chatStorageErrors.has(id) || !this.#summaries.has(id))
      return;
    if (isEverywhere) this.#storageError = error;
    else this.#chatStorageErrors.set(id, error);
    this.emit('storage');
    const isAffected = (summary: ChatSummary): boolean => isEverywhere || summary.id === id;
    // The journal cannot record that they stopped, but the sidebar must not say that they work on.
    for (const summary of this.summaries.filter(isAffected).filter(isAtWork))
      this.#publish({ ...summary, activity: 'failed' });
    void this.haltWhere(isAffected, error);
  }

  /** If this fails the chat stays marked, and the next launch tries again. */
  async #erase({ id, folder }: ChatSummary): Promise<void> {
    clearTimeout(this.#deleted.get(id)?.timer);
    this.#deleted.delete(id);
    try {
      await this.#dependencies.eraseFiles(id, folder);
      await this.#journal.erase(id);
    } catch (error) {
      if (isStorageError(error)) this.#storageFailed(id, error);
      else this.emit('eraseFailed', error);
    }
  }
}
