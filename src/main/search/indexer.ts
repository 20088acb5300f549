import { PassageReader } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';
import { DocumentWriter } from './document-writer.ts';

/** Text is committed this much at a time. */
const COMMIT_SIZE = 2 * 1024 * 1024;
const PAGES_A_MERGE = 500;
const MERGE_AFTER_CHATS = 100;

/** Writes the search index from the journal. */
export class Indexer {
  readonly #journal: Database;
  readonly #index: Database;

  constructor(journal: Database, index: Database) {
    this.#journal = journal;
    this.#index = index;
  }

  /** Newest first, since those are the likeliest to be looked for meanwhile. */
  staleChats(): string[] {
    const indexed = new Map(
      this.#index.all<{ id: string; seq: number }>('SELECT * FROM chats').map(({ id, seq }) => [id, seq]),
    );
    const chats = this.#journal.all<{ id: string; seq: number }>(
      "SELECT id, seq FROM chats JOIN fields ON chat = key AND name = 'summary' ORDER BY json ->> 'updatedAt' DESC",
    );
    const stale = chats.filter(({ id, seq }) => seq !== (indexed.get(id) ?? 0)).map(({ id }) => id);
    for (const { id } of chats) indexed.delete(id);
    for (const id of indexed.keys()) this.erase(id);
    // A query takes a quarter less on one segment than on the dozen that an import leaves.
    if (stale.length >= MERGE_AFTER_CHATS) this.#index.run('INSERT OR IGNORE INTO unmerged VALUES (1)');
    return stale;
  }

  index(chatIDs: readonly string[]): void {
    const writer = new DocumentWriter(this.#index);
    for (const chatID of chatIDs) this.#write(chatID, writer);
    writer.commit();
  }

  #write(chatID: string, writer: DocumentWriter): void {
    const [{ seq } = { seq: 0 }] = this.#journal.all<{ seq: number }>(
      'SELECT seq FROM chats WHERE id = ?',
      chatID,
    );
    const chat = new ChatReader(this.#journal, chatID);
    const known = this.#index.all<{ id: string; size: number; passages: number }>(
      'SELECT id, size, passages FROM turns WHERE chat_id = ?',
      chatID,
    );
    const progress = new Map(known.map((turn) => [turn.id, turn]));

    for (const turn of chat.turns('all')) {
      const { size, passages: done = 0 } = progress.get(turn.id) ?? {};
      if (size === turn.size) continue;
      // A turn's passages always come in the same order, so a count says which are new.
      let count = 0;
      const reader = new PassageReader((id) => chat.wholeOutput(id));
      for (const event of chat.events(turn)) {
        for (const passage of reader.read(event)) {
          if (++count <= done) continue;
          writer.add(chatID, turn.id, passage);
          writer.reachedInTurn(chatID, turn.id, 0, count);
          if (writer.size >= COMMIT_SIZE) writer.commit();
        }
      }
      writer.reachedInTurn(chatID, turn.id, turn.size, count);
    }
    writer.reachedInChat(chatID, seq);
  }

  erase(chatID: string): void {
    const index = this.#index;
    index.transaction(() => {
      const spans = index.all<{ first: number; last: number }>(
        'DELETE FROM spans WHERE chat_id = ? RETURNING first, last',
        chatID,
      );
      for (const { first, last } of spans) {
        index.run(
          'UPDATE documents SET data = zeroblob(length(data)), kinds = 0 WHERE key BETWEEN ? AND ?',
          first,
          last,
        );
        for (let key = first; key <= last; key++) index.run('DELETE FROM grams WHERE rowid = ?', key);
      }
      if (spans.length > 0) index.run('INSERT OR IGNORE INTO unmerged VALUES (1)');
      index.run('DELETE FROM turns WHERE chat_id = ?', chatID);
      index.run('DELETE FROM chats WHERE id = ?', chatID);
    });
    index.emptyLog();
  }

  /** Does a short step of the work that is left after a change. Returns whether there is more. */
  tidy(): boolean {
    const index = this.#index;
    const changes = (): number =>
      index.all<{ count: number }>('SELECT total_changes() AS count')[0]?.count ?? 0;
    if (index.all('SELECT * FROM unmerged').length > 0) {
      const before = changes();
      index.exec(`INSERT INTO grams (grams, rank) VALUES ('merge', -${PAGES_A_MERGE})`);
      if (changes() - before > 1) return true;
      index.run('DELETE FROM unmerged');
    }
    index.emptyLog();
    return false;
  }
}
