import type { AgentInput, TurnID } from '@parley/agent-chat';
import { isTyped, type SessionID, type Side } from '@parley/agent-chat';
import type { KnownTurn } from '@parley/agent-chat/agents';
import type { ChatView } from '../../preload/chat-view.ts';
import type { ChatSummary, JSONOf, Payload, Snapshot, StoredPage } from '../../preload/contract.ts';
import type { OutlineEntry } from '../../preload/found.ts';
import {
  keepAttachments,
  noteSentAttachments,
  readAttachment,
  releaseUnusedAttachments,
  withContent,
} from './attachments.ts';
import type { Batch, Body } from './batch.ts';
import { readBody } from './bodies.ts';
import { copyTurns } from './branches.ts';
import {
  addCheckpoint,
  type CheckpointRange,
  type CheckpointRow,
  readCheckpoints,
  readRestores,
} from './checkpoints.ts';
import type { Database } from './database.ts';
import { eraseChat, reclaimSpace, replacePreference } from './erasure.ts';
import { END, followBranch, PAGE_SIZE, pageBefore, pageFrom, relink } from './pages.ts';
import { ChatReader } from './reader.ts';
import { toReference } from './references.ts';
import { readRefusedTurns, type RefusedTurns } from './refused-turns.ts';
import {
  addMigrated,
  chatsToMigrate,
  finishMigration,
  readReleasedCheckpoints,
  type ReleasedCheckpoints,
} from './released-checkpoints.ts';
import {
  claimSession,
  progressField,
  readSources,
  saveProgress,
  stampFile,
  type Sources,
} from './sources.ts';
import { readKnownTurns, readTurnPoint, type TurnPoint } from './turn-point.ts';

/** A turn's prompt, if it has one, is among its first events, which are never packed. */
const LAST_PART_OF_PROMPT = `(
  SELECT json -> '$.input[#-1]' FROM (SELECT json FROM events WHERE chat = turns.chat AND turn = turns.key LIMIT 3)
  WHERE json LIKE '{"type":"userMessage"%')`;

/** An end that is left out is the chat's own. */
export interface TurnRange {
  readonly first?: TurnID;
  readonly last?: TurnID;
}

export interface Overview {
  readonly chats: readonly ChatSummary[];
  readonly liveChatIDs: readonly SessionID[];
  /** Deleted, but not yet erased. */
  readonly deletedChats: readonly ChatSummary[];
  readonly preferences: unknown;
}

/** Reads and writes the journal. Synchronous, so it lives on a worker thread. */
export class JournalStore {
  readonly #database: Database;
  #hasAppended = false;

  constructor(database: Database) {
    this.#database = database;
  }

  overview(): Overview {
    const rows = this.#database.all<{ id: SessionID; summary: string; is_live: number; state: string }>(
      "SELECT id, json AS summary, is_live, state FROM chats JOIN fields ON chat = key AND name = 'summary'",
    );
    const { kept = [], deleted = [] } = Object.groupBy(rows, ({ state }) => state);
    return {
      chats: kept.map(({ summary }) => JSON.parse(summary) as ChatSummary),
      liveChatIDs: kept.filter((row) => row.is_live).map(({ id }) => id),
      deletedChats: deleted.map(({ summary }) => JSON.parse(summary) as ChatSummary),
      preferences: this.#fields('SELECT name, json FROM preferences'),
    };
  }

  savePreference(name: string, value: unknown): void {
    this.#database.run('INSERT OR REPLACE INTO preferences VALUES (?, ?)', name, JSON.stringify(value));
  }

  /** Also erases every copy of its earlier values. */
  replacePreference(name: string, value: unknown): void {
    replacePreference(this.#database, name, JSON.stringify(value));
  }

  createChat(summary: ChatSummary, headJSON: string, copyOf?: { chatID: string; turns: TurnRange }): void {
    this.#database.transaction(() => {
      this.#database.run('INSERT INTO chats (id) VALUES (?)', summary.id);
      const { key } = this.#chat(summary.id);
      this.#setField(key, 'summary', JSON.stringify(summary));
      this.#setField(key, 'head', headJSON);
      if (!copyOf) return;
      const from = this.#chat(copyOf.chatID).key;
      const { first, last } = copyOf.turns;
      copyTurns(this.#database, from, key, first ? this.#turnKey(from, first) : 0, this.#turnKey(from, last));
    });
  }

  append({
    chatID,
    firstSeq,
    events,
    newTurns,
    bodies,
    attachments,
    leaf,
    relinked = [],
    sessionIDs,
    source,
    head,
    summary,
  }: Batch): void {
    const database = this.#database;
    const { key, seq } = this.#chat(chatID);
    // A thread that takes over may first get a batch that the dead one had just committed.
    const isRepeat = !this.#hasAppended && events.length > 0 && firstSeq + events.length === seq + 1;
    this.#hasAppended = true;
    if (isRepeat) return;
    if (firstSeq !== seq + 1) throw new Error(`Event ${firstSeq} cannot follow event ${seq}.`);
    keepAttachments(database, key, attachments);
    database.transaction(() => {
      noteSentAttachments(database, key, attachments);
      for (const { id, parentID } of newTurns)
        database.run('INSERT INTO turns (chat, id, parent_id) VALUES (?, ?, ?)', key, id, parentID);
      const numbered = events.map((event, index) => ({ ...event, seq: firstSeq + index }));
      for (const [turnID, own] of Map.groupBy(numbered, (event) => event.turnID)) {
        const size = own.reduce((sum, { json, pack }) => sum + (pack?.size ?? json.length), 0);
        const [turn] = database.all<{ key: number }>(
          'UPDATE turns SET size = size + ? WHERE chat = ? AND id = ? RETURNING key',
          size,
          key,
          turnID,
        );
        for (const { seq, json, pack } of own) {
          database.run('INSERT INTO events VALUES (?, ?, ?, ?)', key, seq, turn?.key ?? null, json);
          if (pack) database.run('INSERT INTO packs VALUES (?, ?, ?)', key, seq, pack.data);
        }
      }
      for (const { toolCallID, text, path } of bodies)
        database.run('INSERT INTO bodies VALUES (?, ?, ?, ?)', key, toolCallID, text, path);
      if (relinked.length > 0) relink(database, key, relinked);
      if (leaf) followBranch(database, key, leaf.id);
      for (const id of sessionIDs) claimSession(database, id, chatID, true);
      if (source) {
        saveProgress(database, key, chatID, source);
        this.#setField(key, progressField(source.sessionID), source.json);
      }
      if (head) this.#setField(key, 'head', head.json);
      if (summary) this.#setField(key, 'summary', JSON.stringify(summary));
      database.run(
        'UPDATE chats SET seq = ?, is_live = coalesce(?, is_live) WHERE key = ?',
        seq + events.length,
        head && Number(head.isLive),
        key,
      );
    });
  }

  head(chatID: string): Pick<Snapshot, 'head' | 'seq'> {
    const { key, seq } = this.#chat(chatID);
    const [head] = this.#database.all<{ json: string }>(
      "SELECT json FROM fields WHERE chat = ? AND name = 'head'",
      key,
    );
    if (!head) throw new Error('This chat’s record is incomplete.');
    return { head: head.json, seq };
  }

  /** The head, and a page of turns: the first, the last, a given one, or the one where the user was reading. */
  snapshot(chatID: string, at: Payload<'attach'>['at'] = 'position'): Snapshot {
    const { key } = this.#chat(chatID);
    const view = this.view(chatID);
    const wanted =
      at === 'start'
        ? 0
        : at === 'end'
          ? END
          : this.#turnKey(key, (at === 'position' ? view.position : at)?.turnID);
    const ahead = pageFrom(this.#database, key, wanted);
    const behind = pageBefore(this.#database, key, wanted, null, PAGE_SIZE - ahead.json.length);
    return {
      ...this.head(chatID),
      events: `[${[behind.json, ahead.json].filter(Boolean).join(',')}]`,
      cut: behind.cut,
      hasEarlierTurns: behind.hasMore,
      hasLaterTurns: ahead.hasMore,
      view,
    };
  }

  /** The page on one side of a turn or, going back, of the cut in it. */
  pageBeside(chatID: string, turnID: string, side: Side, cut: number | null = null): StoredPage {
    const { key } = this.#chat(chatID);
    const turn = this.#turnKey(key, turnID);
    const { json, ...page } =
      side === 'earlier'
        ? pageBefore(this.#database, key, turn, cut)
        : pageFrom(this.#database, key, turn + 1);
    return { ...page, events: `[${json}]` };
  }

  view(chatID: string): ChatView {
    return this.#fields(
      "SELECT name, json FROM fields WHERE chat = ? AND name NOT IN ('summary', 'head') AND name NOT LIKE 'source %'",
      this.#chat(chatID).key,
    );
  }

  saveView(chatID: string, view: ChatView): void {
    const { key } = this.#chat(chatID);
    const attachments = view.attachments?.map((part) => this.#keep(key, part));
    this.#database.transaction(() => {
      for (const [name, value] of Object.entries({ ...view, attachments }))
        if (value !== undefined) this.#setField(key, name, JSON.stringify(value));
    });
  }

  /** Returns the parts as the draft now has them. */
  addToDraft(chatID: string, input: readonly AgentInput[]): AgentInput[] {
    const { key } = this.#chat(chatID);
    const added = input.map((part) => this.#keep(key, part));
    this.saveView(chatID, { attachments: [...(this.view(chatID).attachments ?? []), ...added] });
    return added;
  }

  attachment(id: string): Uint8Array<ArrayBuffer> {
    const content = readAttachment(this.#database, id);
    if (!content) throw new Error('This attachment is missing from Parley’s data folder.');
    // A small buffer shares its memory with others, all of which would be sent.
    return new Uint8Array(content);
  }

  withContents(input: readonly AgentInput[]): AgentInput[] {
    return input.map((part) => {
      const whole = withContent(this.#database, part);
      if (whole) return whole;
      throw new Error(
        `${part.type === 'text' ? 'A long text' : part.name} is missing from Parley’s data folder. Remove it from the message, or attach it again.`,
      );
    });
  }

  releaseUnusedAttachments(): void {
    releaseUnusedAttachments(this.#database);
  }

  body(chatID: string, toolCallID: string): Body | undefined {
    return readBody(this.#database, this.#chat(chatID).key, toolCallID);
  }

  /** The first message of each of these chats' latest turns, newest first. */
  latestPrompts(chatIDs: readonly string[], limit: number): string[] {
    const rows = this.#database.all<{ part: string | null }>(
      `SELECT ${LAST_PART_OF_PROMPT} AS part
       FROM (SELECT key, chat FROM turns WHERE chat IN (SELECT key FROM chats WHERE id IN (SELECT value FROM json_each(?)))
             ORDER BY key DESC LIMIT ?) AS turns`,
      JSON.stringify(chatIDs),
      limit,
    );
    const parts = rows.flatMap(({ part }) => (part ? (JSON.parse(part) as AgentInput) : []));
    return [...new Set(parts.flatMap((part) => (isTyped(part) && part.text) || []))];
  }

  /** The start of each turn's prompt. */
  outline(chatID: string): JSONOf<OutlineEntry[]> {
    return JSON.stringify(
      this.#database.all(
        `SELECT id AS turnID, substr(coalesce(part ->> '$.text', ''), 1, 200) AS text
         FROM (SELECT id, ${LAST_PART_OF_PROMPT} AS part FROM turns WHERE chat = ? AND NOT is_abandoned ORDER BY key)
         WHERE part IS NOT NULL`,
        this.#chat(chatID).key,
      ),
    );
  }

  addCheckpoint(chatID: string, turnID: TurnID | null, json: string): void {
    addCheckpoint(this.#database, this.#chat(chatID).key, turnID, json);
  }

  checkpoints(chatID: string, range: CheckpointRange): CheckpointRow[] {
    const { key } = this.#chat(chatID);
    if (range === 'all') return readCheckpoints(this.#database, key, 0, END);
    const first = this.#turnKey(key, 'only' in range ? range.only : range.from);
    return readCheckpoints(this.#database, key, first, 'only' in range ? first : END);
  }

  restores(chatID: string, limit: number): string[] {
    return readRestores(this.#database, this.#chat(chatID).key, limit);
  }

  chatsToMigrate(): SessionID[] {
    return chatsToMigrate(this.#database);
  }

  releasedCheckpoints(chatID: string): ReleasedCheckpoints | null {
    return readReleasedCheckpoints(this.#database, this.#chat(chatID).key);
  }

  addMigrated(chatID: string, rows: Parameters<typeof addMigrated>[2]): void {
    addMigrated(this.#database, this.#chat(chatID).key, rows);
  }

  finishMigration(chatID: string): void {
    finishMigration(this.#database, this.#chat(chatID).key);
  }

  turnPoint(chatID: string, turnID: TurnID): TurnPoint {
    return readTurnPoint(new ChatReader(this.#database, chatID), turnID);
  }

  knownTurns(chatID: string): KnownTurn[] {
    return readKnownTurns(new ChatReader(this.#database, chatID));
  }

  refusedTurns(chatID: string): RefusedTurns | null {
    return readRefusedTurns(new ChatReader(this.#database, chatID));
  }

  sources(): Sources {
    return readSources(this.#database);
  }

  claimSession(sessionID: string, chatID: string): void {
    claimSession(this.#database, sessionID, chatID, true);
  }

  stampFile(path: string, stamp: string): void {
    stampFile(this.#database, path, stamp);
  }

  markDeleted(chatID: string, isDeleted: boolean): void {
    this.#database.run(
      'UPDATE chats SET state = ? WHERE key = ?',
      isDeleted ? 'deleted' : 'kept',
      this.#chat(chatID).key,
    );
  }

  erase(chatID: string): void {
    eraseChat(this.#database, this.#chat(chatID).key);
  }

  close(): void {
    try {
      reclaimSpace(this.#database);
      // Closing does this only for the last connection, and a reader's thread may still have one.
      this.#database.emptyLog();
    } finally {
      this.#database.close();
    }
  }

  #keep(chat: number, part: AgentInput): AgentInput {
    return toReference(part, (use) => keepAttachments(this.#database, chat, [{ ...use, turnID: null }]));
  }

  #setField(chat: number, name: string, json: string): void {
    this.#database.run(
      'INSERT INTO fields VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json',
      name,
      chat,
      json,
    );
  }

  #turnKey(chat: number, turnID: string | undefined): number {
    return (
      this.#database.all<{ key: number }>(
        'SELECT key FROM turns WHERE chat = ? AND id = ? AND NOT is_abandoned',
        chat,
        turnID ?? null,
      )[0]?.key ?? END
    );
  }

  #chat(id: string): { key: number; seq: number } {
    const [chat] = this.#database.all<{ key: number; seq: number }>(
      "SELECT key, seq FROM chats WHERE id = ? AND state <> 'erased'",
      id,
    );
    if (!chat) throw new Error('This chat no longer exists.');
    return chat;
  }

  #fields(sql: string, ...values: number[]): Record<string, unknown> {
    return Object.fromEntries(
      this.#database
        .all<{ name: string; json: string }>(sql, ...values)
        .map(({ name, json }) => [name, JSON.parse(json)]),
    );
  }
}
