import { fold, hasEveryTerm, hasMatch, type PassageKind, type Query, type Term } from '@parley/agent-chat';
import type { Database } from '../journal/database.ts';
import { lookupOf } from './grams.ts';
import { decodeDocument, kindBit, type Piece, type Span } from './index-file.ts';

/** Reading this many documents takes about as long as looking up a common word. */
const FEW_DOCUMENTS = 64;
/** A long passage's snippet is chosen from this many of the pieces that may have every term. */
const MAX_SNIPPET_PIECES = 16;

/** The documents that may hold a term: a 1 at the key of each. */
interface Candidates {
  readonly flags: Uint8Array;
  readonly count: number;
}

function hasAny({ flags }: Candidates, first: number, last: number): boolean {
  for (let key = first; key <= last; key++) if (flags[key]) return true;
  return false;
}

/** Finds a query's passages among the documents of one rank. The index says which could match, and their text says which do. */
export class RankReader {
  readonly #index: Database;
  readonly #query: Query;
  readonly #rank: number;
  readonly #kind: PassageKind | null;
  readonly #lastKey: number;
  readonly #lookedUp = new Map<Term, Candidates>();
  /** Those of the longest terms, as far as the first that is rare. */
  readonly #filters: Candidates[] = [];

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
    for (const term of query.terms) {
      const candidates = this.#candidatesFor(term);
      this.#filters.unshift(candidates);
      if (candidates.count <= FEW_DOCUMENTS) break;
    }
  }

  /** Whether `read` could give anything. Most chats end here. */
  hasCandidates(spans: readonly Span[]): boolean {
    for (const { first, last } of spans) if (this.#mayMatch(first, last)) return true;
    return false;
  }

  /** Reads the candidates below a key, newest first, and gives each one's key and the passages in it that match. */
  *read(spans: readonly Span[], below = Infinity): Generator<[key: number, matches: Piece[]]> {
    for (const { first, last, isOnePassage } of spans.toReversed()) {
      if (first >= below || !this.#mayMatch(first, last)) continue;
      if (isOnePassage) yield [first, this.#longPassage(first, last)];
      else
        for (let key = Math.min(last, below - 1); key >= first; key--)
          if (this.#mayMatch(key, key)) yield [key, this.#shortPassages(key)];
    }
  }

  #shortPassages(key: number): Piece[] {
    return this.#pieces(key)
      .filter(({ text }) => hasEveryTerm(fold(text), this.#query))
      .reverse();
  }

  /** Its terms may be in different pieces. If it matches, it comes with the text of those that were read. */
  #longPassage(first: number, last: number): Piece[] {
    const { terms, patterns } = this.#query;
    const kept = new Map<number, Piece>();
    const keepIfMatches = (key: number, pattern: RegExp): boolean => {
      const piece = kept.get(key) ?? this.#pieces(key)[0];
      if (!piece || !hasMatch(fold(piece.text), pattern)) return false;
      kept.set(key, piece);
      return true;
    };

    const keys = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    for (const term of terms) {
      const candidates = keys.length > FEW_DOCUMENTS ? this.#candidatesFor(term) : this.#lookedUp.get(term);
      if (!keys.some((key) => candidates?.flags[key] !== 0 && keepIfMatches(key, term.pattern))) return [];
    }
    const likeliest = keys.filter((key) => this.#mayMatch(key, key)).slice(0, MAX_SNIPPET_PIECES);
    patterns.slice(0, -1).some((pattern) => likeliest.some((key) => keepIfMatches(key, pattern)));

    const pieces = keys.flatMap((key) => kept.get(key) ?? []);
    const text = (kept.has(first) ? '' : '…') + pieces.map((piece) => piece.text).join('\n…');
    return pieces.slice(0, 1).map((piece) => ({ ...piece, text }));
  }

  #mayMatch(first: number, last: number): boolean {
    for (const candidates of this.#filters) if (!hasAny(candidates, first, last)) return false;
    return true;
  }

  #candidatesFor(term: Term): Candidates {
    const candidates = this.#lookedUp.get(term) ?? this.#lookUp(term);
    this.#lookedUp.set(term, candidates);
    return candidates;
  }

  #lookUp(term: Term): Candidates {
    const [flags, lookup] = [new Uint8Array(this.#lastKey + 1), lookupOf(term, this.#rank)];
    if (lookup === null) return { flags: flags.fill(1), count: Infinity };
    // As one value, since a row for each key would take several times as long.
    const [row] = this.#index.all<{ keys: string }>(
      'SELECT json_group_array(rowid) AS keys FROM grams WHERE grams MATCH ?',
      lookup,
    );
    const keys = JSON.parse(row?.keys ?? '[]') as number[];
    for (const key of keys) flags[key] = 1;
    return { flags, count: keys.length };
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
