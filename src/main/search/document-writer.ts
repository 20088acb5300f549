import { fold, type Passage, type TurnID } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import { tokensOf } from './grams.ts';
import {
  DOCUMENT_SIZE,
  encodeDocument,
  kindBit,
  OVERLAP,
  PIECE_SIZE,
  RANKS,
  type Piece,
} from './index-file.ts';

interface PendingSpan {
  readonly chatID: string;
  readonly rank: number;
  readonly isOnePassage: boolean;
  readonly documents: Piece[][];
}

/** Gathers passages into documents, and commits them together with how far they reach. */
export class DocumentWriter {
  /** Characters that await a commit. */
  size = 0;
  readonly #index: Database;
  #spans: PendingSpan[] = [];
  /** By rank, the span that takes short passages, and the size of its last document. */
  readonly #open = new Map<number, { span: PendingSpan; filled: number }>();
  readonly #turns = new Map<string, [chatID: string, turnID: string, size: number, passages: number]>();
  readonly #chats = new Map<string, number>();

  constructor(index: Database) {
    this.#index = index;
  }

  add(chatID: string, turnID: TurnID, { text, kind, id, index, isWhole, at }: Passage): void {
    const [rank, piece] = [RANKS[kind], { kind, id, index, isWhole, at, turnID, text }];
    this.size += text.length;
    if (text.length > PIECE_SIZE) {
      const documents = [];
      for (let from = 0; from < text.length; from += PIECE_SIZE)
        documents.push([{ ...piece, text: text.slice(from, from + PIECE_SIZE + OVERLAP) }]);
      this.#spans.push({ chatID, rank, isOnePassage: true, documents });
      this.#open.delete(rank);
      return;
    }

    let open = this.#open.get(rank);
    if (open?.span.chatID !== chatID) {
      open = { span: { chatID, rank, isOnePassage: false, documents: [] }, filled: Infinity };
      this.#spans.push(open.span);
      this.#open.set(rank, open);
    }
    if (open.filled + text.length > DOCUMENT_SIZE) {
      open.span.documents.push([]);
      open.filled = 0;
    }
    open.span.documents.at(-1)?.push(piece);
    open.filled += text.length;
  }

  reachedInTurn(chatID: string, turnID: string, size: number, passages: number): void {
    this.#turns.set(`${chatID} ${turnID}`, [chatID, turnID, size, passages]);
    this.#chats.set(chatID, 0);
  }

  reachedInChat(chatID: string, seq: number): void {
    this.#chats.set(chatID, seq);
  }

  commit(): void {
    const index = this.#index;
    index.transaction(() => {
      let key = index.all<{ key: number | null }>('SELECT max(key) AS key FROM documents')[0]?.key ?? 0;
      for (const { chatID, rank, isOnePassage, documents } of this.#spans) {
        const [first, last] = [key + 1, key + documents.length];
        index.run(
          'INSERT INTO spans VALUES (?, ?, ?, ?, ?)',
          first,
          last,
          chatID,
          rank,
          Number(isOnePassage),
        );
        for (const pieces of documents) {
          const kinds = pieces.reduce((bits, { kind }) => bits | kindBit(kind), 0);
          const tokens = tokensOf(pieces.map(({ text }) => fold(text)).join('\n'), rank);
          index.run('INSERT INTO documents VALUES (?, ?, ?)', ++key, kinds, encodeDocument(pieces, rank));
          index.run('INSERT INTO grams (rowid, tokens) VALUES (?, ?)', key, tokens);
        }
      }
      for (const turn of this.#turns.values())
        index.run('INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?)', ...turn);
      for (const chat of this.#chats) index.run('INSERT OR REPLACE INTO chats VALUES (?, ?)', ...chat);
    });
    [this.#spans, this.size] = [[], 0];
    for (const map of [this.#open, this.#turns, this.#chats]) map.clear();
  }
}
