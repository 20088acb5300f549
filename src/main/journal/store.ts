import type { ChatSummary, Snapshot, StoredPage } from '../../preload/contract.ts';
import type { ChatView } from '../../preload/chat-view.ts';
import type { Batch, Body } from './batch.ts';
import type { Database } from './database.ts';

/** A page is whole turns, up to and including the one that takes it past this many characters. */
export const PAGE_SIZE = 128 * 1024;

const END = Number.MAX_SAFE_INTEGER;

/** Reads and writes the journal. Synchronous, so it lives on a worker thread. */
export class JournalStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  overview(): {
    chats: ChatSummary[];
    liveChatIDs: string[];
    deletedChatIDs: string[];
    preferences: Record<string, unknown>;
  } {
    const rows = this.#database.all<{ id: string; summary: string; is_live: number; is_deleted: number }>(
      'SELECT id, summary, is_live, is_deleted FROM chats',
    );
    const kept = rows.filter((row) => !row.is_deleted);
    return {
      chats: kept.map(({ summary }) => JSON.parse(summary) as ChatSummary),
      liveChatIDs: kept.filter((row) => row.is_live).map(({ id }) => id),
      deletedChatIDs: rows.filter((row) => row.is_deleted).map(({ id }) => id),
      preferences: this.#fields('SELECT name, json FROM preferences'),
    };
  }

  savePreference(name: string, value: unknown): void {
    this.#database.run('INSERT OR REPLACE INTO preferences VALUES (?, ?)', name, JSON.stringify(value));
  }

  createChat(summary: ChatSummary, headJSON: string): void {
    this.#database.transaction(() => {
      this.#database.run(
        'INSERT INTO chats (id, summary) VALUES (?, ?)',
        summary.id,
        JSON.stringify(summary),
      );
      this.#database.run('INSERT INTO heads VALUES (last_insert_rowid(), ?)', headJSON);
    });
  }

  append({ chatID, firstSeq, events, newTurns, bodies, head, summary }: Batch): void {
    const database = this.#database;
    const { key, seq } = this.#chat(chatID);
    if (firstSeq !== seq + 1) throw new Error(`Event ${firstSeq} cannot follow event ${seq}.`);
    database.transaction(() => {
      for (const { id, parentID } of newTurns)
        database.run('INSERT INTO turns (chat, id, parent_id) VALUES (?, ?, ?)', key, id, parentID);
      const numbered = events.map((event, index) => ({ ...event, seq: firstSeq + index }));
      for (const [turnID, own] of Map.groupBy(numbered, (event) => event.turnID)) {
        const size = own.reduce((sum, { json }) => sum + json.length, 0);
        const [turn] = database.all<{ key: number }>(
          'UPDATE turns SET size = size + ? WHERE chat = ? AND id = ? RETURNING key',
          size,
          key,
          turnID,
        );
        for (const event of own)
          database.run(
            'INSERT INTO events VALUES (?, ?, ?, ?)',
            key,
            event.seq,
            turn?.key ?? null,
            event.json,
          );
      }
      for (const { toolCallID, text, path } of bodies)
        database.run('INSERT OR REPLACE INTO bodies VALUES (?, ?, ?, ?)', key, toolCallID, text, path);
      if (head) database.run('UPDATE heads SET json = ? WHERE chat = ?', head.json, key);
      database.run(
        'UPDATE chats SET seq = ?, is_live = coalesce(?, is_live), summary = coalesce(?, summary) WHERE key = ?',
        seq + events.length,
        head && Number(head.isLive),
        summary && JSON.stringify(summary),
        key,
      );
    });
  }

  head(chatID: string): Pick<Snapshot, 'head' | 'seq'> {
    const { key, seq } = this.#chat(chatID);
    const [head] = this.#database.all<{ json: string }>('SELECT json FROM heads WHERE chat = ?', key);
    if (!head) throw new Error('This chat’s record is incomplete.');
    return { head: head.json, seq };
  }

  /** The head and the last turns, reaching back to where the user was reading. */
  snapshot(chatID: string): Snapshot {
    const { key } = this.#chat(chatID);
    const view = this.view(chatID);
    return { ...this.head(chatID), ...this.#page(key, END, this.#turnKey(key, view.position?.turnID)), view };
  }

  pageBefore(chatID: string, turnID: string): StoredPage {
    const { key } = this.#chat(chatID);
    return this.#page(key, this.#turnKey(key, turnID), END);
  }

  view(chatID: string): ChatView {
    return this.#fields('SELECT field AS name, json FROM views WHERE chat = ?', this.#chat(chatID).key);
  }

  saveView(chatID: string, view: ChatView): void {
    const { key } = this.#chat(chatID);
    this.#database.transaction(() => {
      for (const [field, value] of Object.entries(view)) {
        if (value !== undefined)
          this.#database.run(
            'INSERT OR REPLACE INTO views VALUES (?, ?, ?)',
            key,
            field,
            JSON.stringify(value),
          );
      }
    });
  }

  body(chatID: string, toolCallID: string): Body | undefined {
    return this.#database.all<Body>(
      'SELECT text, path FROM bodies WHERE chat = ? AND tool_call_id = ?',
      this.#chat(chatID).key,
      toolCallID,
    )[0];
  }

  markDeleted(chatID: string, isDeleted: boolean): void {
    this.#database.run('UPDATE chats SET is_deleted = ? WHERE id = ?', Number(isDeleted), chatID);
  }

  /** Leaves none of a deleted chat's text in the database or its write-ahead log. */
  erase(chatID: string): void {
    this.#database.run('DELETE FROM chats WHERE id = ? AND is_deleted', chatID);
    this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.#database.close();
  }

  #page(chat: number, before: number, reachBackTo: number): StoredPage {
    let first = before;
    let size = 0;
    let hasEarlierTurns = false;
    this.#database.find<{ key: number; size: number }>(
      'SELECT key, size FROM turns WHERE chat = ? AND key < ? ORDER BY key DESC',
      [chat, before],
      (turn) => {
        hasEarlierTurns = size >= PAGE_SIZE && turn.key < reachBackTo;
        if (!hasEarlierTurns) [first, size] = [turn.key, size + turn.size];
        return hasEarlierTurns;
      },
    );
    const [page] = this.#database.all<{ events: string | null }>(
      'SELECT group_concat(json ORDER BY seq) AS events FROM events WHERE chat = ? AND turn >= ? AND turn < ?',
      chat,
      first,
      before,
    );
    return { events: `[${page?.events ?? ''}]`, hasEarlierTurns };
  }

  #turnKey(chat: number, turnID: string | undefined): number {
    return (
      this.#database.all<{ key: number }>(
        'SELECT key FROM turns WHERE chat = ? AND id = ?',
        chat,
        turnID ?? null,
      )[0]?.key ?? END
    );
  }

  #chat(id: string): { key: number; seq: number } {
    const [chat] = this.#database.all<{ key: number; seq: number }>(
      'SELECT key, seq FROM chats WHERE id = ?',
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
