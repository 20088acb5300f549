import { fold, hasEveryTerm, parseQuery, passageKey, type PassageKind, type Query } from '@parley/agent-chat';
import type { HitKind, SearchCursor, SearchHit, SearchPage } from '../../preload/found.ts';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';
import { Catalog, type ListedChat } from './catalog.ts';
import { RANKS, type Piece } from './index-file.ts';
import { RankReader } from './rank-reader.ts';
import { snippetOf } from './snippet.ts';

/** A search answers with what it has after this long, so that the next key can take its place. */
const SLICE_MS = 40;

export interface SearchRequest {
  readonly query: string;
  readonly kind: HitKind | null;
  /** Null for every chat. */
  readonly chatIDs: readonly string[] | null;
  readonly cursor: SearchCursor | null;
  /** The page ends once it has this many hits. */
  readonly count: number;
}

const ranksOf = (kind: HitKind | null): number[] =>
  kind ? [RANKS[kind === 'title' ? 'prompt' : kind]] : [...new Set(Object.values(RANKS))];

function isPassed({ id, updatedAt }: ListedChat, cursor: SearchCursor): boolean {
  return updatedAt === cursor.updatedAt ? id < cursor.chatID : updatedAt > cursor.updatedAt;
}

/** Searches all chats in the order of their hits, by rank and then by date, so that it can stop after a page. */
export class Searcher {
  readonly #journal: Database;
  readonly #index: Database;
  readonly #catalog: Catalog;
  #last: { key: string; reader: RankReader } | undefined;

  constructor(journal: Database, index: Database) {
    this.#journal = journal;
    this.#index = index;
    this.#catalog = new Catalog(journal, index);
  }

  search(request: SearchRequest): SearchPage {
    return this.#index.snapshot(() => this.#journal.snapshot(() => this.#page(request)));
  }

  #page(request: SearchRequest): SearchPage {
    const deadline = performance.now() + SLICE_MS;
    this.#catalog.refresh();
    const hits: SearchHit[] = [];
    for (const [cursor, found] of this.#steps(request)) {
      hits.push(...found);
      if (hits.length >= request.count || performance.now() > deadline) return { hits, cursor };
    }
    return { hits, cursor: null };
  }

  *#steps({ query: typed, kind, chatIDs, cursor }: SearchRequest): Generator<[SearchCursor, SearchHit[]]> {
    const [query, catalog, wanted] = [parseQuery(typed), this.#catalog, chatIDs && new Set(chatIDs)];
    if (query.terms.length === 0) return;
    for (const rank of ranksOf(kind)) {
      if (cursor && rank < cursor.rank) continue;
      const from = cursor?.rank === rank ? cursor : null;
      const reader = kind === 'title' ? null : this.#readerFor(typed, query, rank, kind);

      for (const chat of catalog.chats) {
        if (wanted?.has(chat.id) === false || (from && isPassed(chat, from))) continue;
        const at = (key: number): SearchCursor => ({ rank, updatedAt: chat.updatedAt, chatID: chat.id, key });
        const spans = catalog.spansOf(chat.id, rank);
        const below = from?.chatID === chat.id ? from.key : undefined;

        const isTitleDue = rank === RANKS.prompt && below === undefined && (kind ?? 'title') === 'title';
        if (isTitleDue && chat.title !== null && hasEveryTerm(fold(chat.title), query)) {
          // A title is often the first prompt over again, and every hit shows its chat's title.
          const hasPrompt = reader?.read(spans).some(([, pieces]) => this.#shown(chat, pieces).length > 0);
          if (!hasPrompt) {
            yield [
              at(0),
              [{ key: chat.id, chatID: chat.id, place: null, at: chat.updatedAt, snippet: chat.title }],
            ];
            continue;
          }
        }
        if (!reader?.hasCandidates(spans)) continue;
        for (const [key, pieces] of reader.read(spans, below))
          yield [at(key), this.#shown(chat, pieces).map((piece) => hitOf(chat, piece, query))];
      }
    }
  }

  /** The last one is kept for the next page, which could otherwise spend its whole slice on the same lookups. */
  #readerFor(typed: string, query: Query, rank: number, kind: PassageKind | null): RankReader {
    const { lastKey } = this.#catalog;
    const key = [rank, kind, lastKey, typed].join(' ');
    if (this.#last?.key !== key)
      this.#last = { key, reader: new RankReader(this.#index, query, { rank, kind, lastKey }) };
    return this.#last.reader;
  }

  /** Leaves out those of turns that were rewound. */
  #shown({ id }: ListedChat, pieces: Piece[]): Piece[] {
    if (pieces.length === 0) return pieces;
    const chat = new ChatReader(this.#journal, id);
    return pieces.filter(({ turnID }) => chat.turnState(turnID) === 'shown');
  }
}

function hitOf({ id: chatID }: ListedChat, { text, at, ...place }: Piece, query: Query): SearchHit {
  return {
    key: `${chatID} ${passageKey(place)}`,
    chatID,
    place,
    at,
    snippet: snippetOf(text, place.kind, query),
  };
}
