import type { SessionID } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import type { Span } from './index-file.ts';

export interface ListedChat {
  readonly id: SessionID;
  readonly title: string | null;
  readonly updatedAt: number;
}

/** The chats by date, and where each one's documents are. It is kept in memory, so that a search can go in the order of its ranking. */
export class Catalog {
  /** Newest first, and then by id. Titles and dates come from the journal, so a change to them needs no indexing. */
  chats: readonly ListedChat[] = [];
  lastKey = 0;
  readonly #journal: Database;
  readonly #index: Database;
  #journalVersion: number | undefined;
  /** By chat, and then by rank. */
  readonly #spans = new Map<string, Span[][]>();

  constructor(journal: Database, index: Database) {
    this.#journal = journal;
    this.#index = index;
  }

  /** Oldest first. */
  spansOf(chatID: string, rank: number): readonly Span[] {
    return this.#spans.get(chatID)?.[rank] ?? [];
  }

  refresh(): void {
    const version = this.#journal.all<{ data_version: number }>('PRAGMA data_version')[0]?.data_version;
    if (version !== this.#journalVersion)
      this.chats = this.#journal.all(
        `SELECT id, json ->> 'title' AS title, json ->> 'updatedAt' AS updatedAt
         FROM chats CROSS JOIN fields ON chat = key AND name = 'summary' WHERE state = 'kept' ORDER BY updatedAt DESC, id`,
      );
    this.#journalVersion = version;

    const added = this.#index.all<{
      first: number;
      last: number;
      chat_id: string;
      rank: number;
      is_one_passage: number;
    }>('SELECT * FROM spans WHERE first > ? ORDER BY first', this.lastKey);
    for (const { first, last, chat_id: chatID, rank, is_one_passage: isOnePassage } of added) {
      const ranks = this.#spans.get(chatID) ?? [];
      this.#spans.set(chatID, ranks);
      (ranks[rank] ??= []).push({ first, last, isOnePassage: isOnePassage === 1 });
      this.lastKey = last;
    }
  }
}
