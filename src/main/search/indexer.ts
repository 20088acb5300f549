import type { TurnID } from '@parley/agent-chat';
import { PassageReader, type Passage } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';
import { DOCUMENT_SIZE, encodeDocument, kindBit, OVERLAP, type Piece } from './index-file.ts';
import { sketchOf } from './sketch.ts';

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

  /** Oldest first, since a search gives what was indexed last first. */
  staleChats(): string[] {
    const indexed = new Map(
      this.#index.all<{ id: string; seq: number }>('SELECT * FROM chats').map(({ id, seq }) => [id, seq]),
    );
    const chats = this.#journal.all<{ id: string; seq: number }>(
      "SELECT id, seq FROM chats JOIN fields ON chat = key AND name = 'summary' ORDER BY json ->> 'updatedAt'",
    );
    const stale = chats.filter(({ id, seq }) => seq !== (indexed.get(id) ?? 0)).map(({ id }) => id);
    for (const { id } of chats) indexed.delete(id);
    for (const id of indexed.keys()) this.erase(id);
    // A query takes a quarter less on one segment than on the dozen that an import leaves.
    if (stale.length >= MERGE_AFTER_CHATS) this.#index.run('INSERT OR IGNORE INTO unmerged VALUES (1)');
    return stale;
  }

  index(chatID: string): void {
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
    const writer = new DocumentWriter(this.#index, chatID);

    for (const turn of chat.turns('all')) {
      const { size, passages: done = 0 } = progress.get(turn.id) ?? {};
      if (size === turn.size) continue;
      // A turn's passages always come in the same order, so a count says which are new.
      let count = 0;
      const reader = new PassageReader((id) => chat.wholeOutput(id));
      for (const event of chat.events(turn)) {
        for (const passage of reader.read(event)) {
          if (++count <= done) continue;
          writer.add(turn.id, passage);
          writer.reached(turn.id, 0, count);
          if (writer.size >= COMMIT_SIZE) writer.commit(0);
        }
      }
      writer.reached(turn.id, turn.size, count);
    }
    writer.commit(seq);
  }

  erase(chatID: string): void {
    const index = this.#index;
    index.transaction(() => {
      const keys = index.all<{ key: number }>(
        'UPDATE documents SET data = zeroblob(length(data)), kinds = 0 WHERE chat_id = ? AND kinds <> 0 RETURNING key',
        chatID,
      );
      for (const { key } of keys) {
        index.run('DELETE FROM trigrams WHERE rowid = ?', key);
        index.run('UPDATE sketches SET bits = zeroblob(length(bits)) WHERE key = ?', key);
      }
      if (keys.length > 0) index.run('INSERT OR IGNORE INTO unmerged VALUES (1)');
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
      index.exec(`INSERT INTO trigrams (trigrams, rank) VALUES ('merge', -${PAGES_A_MERGE})`);
      if (changes() - before > 1) return true;
      index.run('DELETE FROM unmerged');
    }
    index.emptyLog();
    return false;
  }
}

/** Gathers a chat's passages into documents, and commits them together with how far they reach. */
class DocumentWriter {
  size = 0;
  readonly #index: Database;
  readonly #chatID: string;
  #documents: { text: string; pieces: Piece[] }[] = [];
  readonly #turns = new Map<string, [size: number, passages: number]>();

  constructor(index: Database, chatID: string) {
    this.#index = index;
    this.#chatID = chatID;
  }

  add(turnID: TurnID, { text, kind, id, index, isWhole, at }: Passage): void {
    for (let from = 0; from < text.length; from += DOCUMENT_SIZE) {
      const part = text.slice(from, from + DOCUMENT_SIZE + OVERLAP).toWellFormed();
      let document = this.#documents.at(-1);
      if (!document || document.text.length + part.length > DOCUMENT_SIZE)
        this.#documents.push((document = { text: '', pieces: [] }));
      document.pieces.push({ kind, id, index, isWhole, at, turnID, from, length: part.length });
      document.text += `${part}\n`;
    }
    this.size += text.length;
  }

  reached(turnID: string, size: number, passages: number): void {
    this.#turns.set(turnID, [size, passages]);
  }

  commit(seq: number): void {
    const [index, chatID] = [this.#index, this.#chatID];
    index.transaction(() => {
      for (const { text, pieces } of this.#documents) {
        const kinds = pieces.reduce((bits, { kind }) => bits | kindBit(kind), 0);
        index.run(
          'INSERT INTO documents (chat_id, kinds, data) VALUES (?, ?, ?)',
          chatID,
          kinds,
          encodeDocument(text, pieces),
        );
        index.run('INSERT INTO sketches VALUES (last_insert_rowid(), ?)', sketchOf(text));
        index.run(
          'INSERT INTO trigrams (rowid, text) VALUES (last_insert_rowid(), ?)',
          text.replaceAll('\0', '\n'),
        );
      }
      for (const [id, progress] of this.#turns)
        index.run('INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?)', chatID, id, ...progress);
      index.run('INSERT OR REPLACE INTO chats VALUES (?, ?)', chatID, seq);
    });
    [this.#documents, this.size] = [[], 0];
    this.#turns.clear();
  }
}
