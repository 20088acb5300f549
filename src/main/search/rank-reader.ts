import { fold, hasEveryTerm, hasMatch, type PassageKind, type Query, type Term } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import { lookupOf } from './grams.ts';
import { decodeDocument, kindBit, type Piece, type Span } from './index-file.ts';

/** A long passage's snippet is chosen from this many of the pieces that may have every term. */
const MAX_SNIPPET_PIECES = 16;

/** Finds a query's passages among the documents of one rank. The index says which could match, and their text says which do. */
export class RankReader {
  readonly #index: Database;
  readonly #query: Query;
  readonly #rank: number;
  readonly #kind: PassageKind | null;
  readonly #lastKey: number;
  /** For each term that has been looked up, a 1 at the key of each document that may hold it. */
  readonly #candidates = new Map<Term, Uint8Array>();

  constructor(
    index: Database,
    query: Query,
    { rank, kind, lastKey }: { rank: number; kind: PassageKind | null; lastKey: number },
  ) {
    this.#index = index;
    this.#query = query;
    this.#rank = rank;
    this.#kind = kind;
    this.#lastKey = lastKey;
  }

  /** Reads the candidates below a key, newest first, and gives each one's key and the passages in it that match. */
  *read(spans: readonly Span[], below = Infinity): Generator<[key: number, matches: Piece[]]> {
    for (const { first, last, isOnePassage } of spans.toReversed()) {
      if (first >= below || !this.#mayMatch(first, last)) continue;
      if (isOnePassage) yield [first, this.#longPassage(first, last)];
      else
        for (let key = Math.min(last, below - 1); key >= first; key--)
          if (this.#mayMatch(key, key))
            yield [
              key,
              this.#pieces(key)
                .filter(({ text }) => hasEveryTerm(fold(text), this.#query))
                .reverse(),
            ];
    }
  }

  /** Its terms may be in different pieces. If it matches, it comes with the text of those that were read. */
  #longPassage(first: number, last: number): Piece[] {
    const { terms, patterns } = this.#query;
    const kept = new Map<number, Piece>();
    const keepIfMatches = (key: number, pattern: RegExp | undefined): boolean => {
      const piece = kept.get(key) ?? this.#pieces(key)[0];
      if (!piece || !pattern || !hasMatch(fold(piece.text), pattern)) return false;
      kept.set(key, piece);
      return true;
    };

    const keys = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    for (const term of terms)
      if (!keys.some((key) => this.#candidatesFor(term)[key] && keepIfMatches(key, term.pattern))) return [];
    const likeliest = keys.filter((key) => this.#mayMatch(key, key)).slice(0, MAX_SNIPPET_PIECES);
    patterns.slice(0, -1).some((pattern) => likeliest.some((key) => keepIfMatches(key, pattern)));

    const pieces = keys.flatMap((key) => kept.get(key) ?? []);
    const text = (kept.has(first) ? '' : '…') + pieces.map((piece) => piece.text).join('\n…');
    return pieces.slice(0, 1).map((piece) => ({ ...piece, text }));
  }

  #mayMatch(first: number, last: number): boolean {
    return this.#query.terms.every((term) => {
      const candidates = this.#candidatesFor(term);
      for (let key = first; key <= last; key++) if (candidates[key]) return true;
      return false;
    });
  }

  #candidatesFor(term: Term): Uint8Array {
    let candidates = this.#candidates.get(term);
    if (candidates) return candidates;
    this.#candidates.set(term, (candidates = new Uint8Array(this.#lastKey + 1)));
    const lookup = lookupOf(term, this.#rank);
    if (lookup === null) return candidates.fill(1);
    // As one value, since a row for each key would take several times as long.
    const [{ keys } = { keys: '[]' }] = this.#index.all<{ keys: string }>(
      'SELECT json_group_array(rowid) AS keys FROM grams WHERE grams MATCH ?',
      lookup,
    );
    for (const key of JSON.parse(keys) as number[]) candidates[key] = 1;
    return candidates;
  }

  #pieces(key: number): Piece[] {
    const kind = this.#kind;
    return this.#index
      .all<{ data: Uint8Array }>(
        'SELECT data FROM documents WHERE key = ? AND kinds & ?',
        key,
        kind ? kindBit(kind) : -1,
      )
      .flatMap(({ data }) => decodeDocument(data, this.#rank))
      .filter((piece) => !kind || piece.kind === kind);
  }
}
