import { basename, dirname, isAbsolute } from 'node:path';
import type { ChatHead, SessionID } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { Chat } from '../chats/chat.ts';
import type { Chats } from '../chats/chats.ts';
import { isLive } from '../journal/batch.ts';
import type { Source } from '../journal/sources.ts';
import type { Use } from '../workers/on-demand-worker.ts';
import type { Slice } from './file-import.ts';
import type { LibraryService } from './library-service.ts';
import type { TranscriptFile } from './recognize.ts';

export type ImportOutcome =
  | {
      readonly type: 'read';
      readonly chatID: SessionID;
      readonly hasMore: boolean;
      readonly isUnfinished: boolean;
    }
  /** It holds no conversation, or its chat was deleted. */
  | { readonly type: 'skipped' }
  /** One of Parley's own agents is writing it, or may be. */
  | { readonly type: 'inUse' };

export interface ImportOptions {
  readonly isOver?: boolean;
  /** The user asked for this very file. */
  readonly isWanted?: boolean;
  /** The chat's agent is waiting for this read in order to start. */
  readonly isBeforeStart?: boolean;
}

/**
 * Whether to look in a session that Parley has run for turns made elsewhere. Where the file does not share the chat's ids,
 * only the session that the chat is in now will do. After Open as Terminal, the agent itself tells of them.
 */
function canAddTo(
  { sessionInit, configuration }: ChatHead,
  { agentKind, sessionID }: TranscriptFile,
): boolean {
  if (agentOfKind(agentKind).savedTranscripts?.ownSessions) return true;
  return sessionInit?.agentSessionID === sessionID && !sessionInit.forkFrom && !configuration.isBehind;
}

/** Decides which chat a transcript belongs in, and stores it there. Call it for one slice at a time. */
export class Importer {
  readonly sessions: Map<string, Source>;
  readonly #chats: Chats;
  readonly #use: Use<LibraryService>;

  constructor(chats: Chats, sessions: Map<string, Source>, use: Use<LibraryService>) {
    this.#chats = chats;
    this.sessions = sessions;
    this.#use = use;
  }

  async readSlice(
    file: TranscriptFile,
    { isOver = false, isWanted, isBeforeStart }: ImportOptions,
  ): Promise<ImportOutcome> {
    const { sessionID } = file;
    const source = this.sessions.get(sessionID);
    const chat = source && this.#chats.summary(source.chatID) && (await this.#chats.get(source.chatID));
    if (source && !chat && !isWanted) return { type: 'skipped' };
    const hasAgent = (): boolean => Boolean(chat && !chat.agent.isAbsent && !isBeforeStart);
    if (chat && source.isOwn && hasAgent() && isLive(chat.log.head)) return { type: 'inUse' };
    const isOwn = Boolean(chat && source.isOwn);
    if (chat && isOwn && !canAddTo(chat.log.head, file)) return { type: hasAgent() ? 'inUse' : 'skipped' };

    // The reader learns from the journal which turns the chat has.
    const lastTurnID = chat?.log.head.lastTurnID;
    if (isOwn) await chat?.log.flush();
    const slice = await this.#use((service) =>
      service.read({ ...file, chatID: chat?.log.summary.id ?? null, isOwn, isOver }),
    );
    if (!chat) return this.#begin(file, slice, isWanted);
    if (isOwn && chat.log.head.lastTurnID !== lastTurnID) return { type: 'inUse' };
    if (slice.isRepair) return this.#store(chat, slice, isOwn);

    const { sessionInit } = chat.log.head;
    const isForked =
      !isOwn && file.format === 'session' && sessionInit !== null && sessionInit.agentSessionID !== sessionID;
    if (!isForked) {
      // Another process has added to the session, and an agent reads that only when it starts.
      const isAhead = !isOwn || slice.rows.events.length > 0;
      if (isOwn && isAhead && hasAgent() && !(await chat.agent.holdsWork())) await chat.agent.end(null);
      return isAhead && hasAgent() ? { type: 'inUse' } : this.#store(chat, slice, isOwn);
    }
    if (!slice.hasNewMessages) return { type: 'skipped' };
    // The chat went on in a copy, and the original has gone on too. They are two conversations now.
    this.sessions.delete(sessionID);
    return this.readSlice(file, { isOver });
  }

  async #begin(file: TranscriptFile, slice: Slice, isWanted = false): Promise<ImportOutcome> {
    if (!(isWanted ? slice.rows.newTurns.length > 0 : slice.isConversation)) return { type: 'skipped' };
    const folder = slice.folder && isAbsolute(slice.folder) ? slice.folder : dirname(file.path);
    const mayBeOwn = ({ log: { head, summary } }: Chat): boolean =>
      // An agent names its session only once it has taken a prompt.
      head.openTurn?.messageID === null &&
      summary.folder === folder &&
      slice.lastAt >= head.openTurn.startedAt;
    if (!isWanted && (this.sessions.has(file.sessionID) || (await this.#chats.loaded()).some(mayBeOwn)))
      return { type: 'inUse' };

    const title = slice.title ?? basename(file.path);
    const chatID = await this.#chats.add({
      folder,
      agentKind: file.agentKind,
      title,
      updatedAt: slice.lastAt,
      isArchived: !isWanted && Boolean(slice.isArchived),
    });
    this.sessions.set(file.sessionID, { chatID, isOwn: false });
    return this.#store(await this.#chats.get(chatID), slice, false);
  }

  async #store({ log }: Chat, slice: Slice, isOwn: boolean): Promise<ImportOutcome> {
    const { id: chatID, title, updatedAt } = log.summary;
    const isRenamed = slice.isTitleChosen
      ? slice.title !== slice.titleBefore
      : !isOwn && title === slice.titleBefore;
    const takesTitle = slice.title !== null && (title === null || isRenamed);
    await log.absorb(slice, {
      ...(takesTitle && { title: slice.title }),
      ...(slice.hasNewMessages && { updatedAt: Math.max(updatedAt, slice.lastAt) }),
    });
    return { type: 'read', chatID, hasMore: slice.hasMore, isUnfinished: slice.isUnfinished };
  }
}
