import type { SessionID } from '@parley/agent-chat';
import { passageKey, patternOf, spellingsOf, type PassageKind } from '@parley/agent-chat';
import type { SearchHit, SearchPage } from '../../preload/found.ts';
import type { Database } from '../journal/database.ts';
import { END } from '../journal/pages.ts';
import { ChatReader } from '../journal/reader.ts';
import { decodeDocument, kindBit, type Piece } from './index-file.ts';
import { sketchCondition } from './sketch.ts';

const HITS_A_PAGE = 50;
/** A search answers with what it has after this long, so that the next key can take its place. */
const SLICE_MS = 40;
const SNIPPET = { before: 40, after: 160 };

export interface SearchRequest {
  readonly query: string;
  readonly kind: PassageKind | null;
  /** Null for every chat. */
  readonly chatIDs: readonly string[] | null;
  readonly cursor: number | null;
}

/** Null for a query too short to have any. Each is quoted, so nothing in a query is an operator. */
function trigramQuery(query: string): string | null {
  const forms = spellingsOf(query).map((form) => {
    const characters = Array.from(form);
    const trigrams = new Set(
      characters.slice(2).map((_, start) => characters.slice(start, start + 3).join('')),
    );
    return [...trigrams].map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ');
  });
  return forms.includes('') ? null : forms.map((form) => `(${form})`).join(' OR ');
}

/** Searches all chats. The index says which documents could match, and their text says which do. */
export function search(
  journal: Database,
  index: Database,
  { query, kind, chatIDs, cursor }: SearchRequest,
): SearchPage {
  const [pattern, trigrams] = [patternOf(query), trigramQuery(query)];
  const [hits, seen] = [[] as SearchHit[], new Set<string>()];
  const deadline = performance.now() + SLICE_MS;
  const [kinds, chats] = [kind ? kindBit(kind) : -1, chatIDs && new Set(chatIDs)];
  const sketch = sketchCondition(query);

  function read(key: number): void {
    const [document] = index.all<{ chat_id: SessionID; data: Uint8Array }>(
      'SELECT chat_id, data FROM documents WHERE key = ? AND kinds & ?',
      key,
      kinds,
    );
    if (!document || chats?.has(document.chat_id) === false) return;
    const { text, pieces } = decodeDocument(document.data);
    if (text.search(pattern) === -1) return;
    const chat = new ChatReader(journal, document.chat_id);
    for (const hit of hitsIn(document.chat_id, text, pieces(), pattern).reverse()) {
      const isWanted = (!kind || hit.place.kind === kind) && !seen.has(hit.key);
      if (isWanted && chat.turnState(hit.place.turnID) === 'shown') hits.push(hit);
      seen.add(hit.key);
    }
  }

  let next: number | null = null;
  index.find<{ key: number }>(
    trigrams
      ? `SELECT key FROM trigrams CROSS JOIN sketches ON key = trigrams.rowid
         WHERE trigrams.rowid < ? AND trigrams MATCH ? AND (${sketch.sql}) ORDER BY trigrams.rowid DESC`
      : 'SELECT key FROM sketches WHERE key < ? ORDER BY key DESC',
    [cursor ?? END, ...(trigrams ? [trigrams, ...sketch.values] : [])],
    ({ key }) => {
      read(key);
      if (hits.length >= HITS_A_PAGE || performance.now() > deadline) next = key;
      return next !== null;
    },
  );
  return { hits, cursor: next };
}

/** The first match in each passage. */
function hitsIn(chatID: SessionID, text: string, pieces: readonly Piece[], pattern: RegExp): SearchHit[] {
  let start = 0;
  return pieces.flatMap(({ length, from, at, ...place }) => {
    const own = text.slice(start, start + length);
    start += length + 1;
    const [match] = own.matchAll(pattern);
    if (!match) return [];
    const end = match.index + match[0].length;
    const oneLine = (part: string): string => part.replace(/\s+/g, ' ').toWellFormed();
    const isCut = from > 0 || match.index > SNIPPET.before;
    const before =
      (isCut ? '…' : '') +
      oneLine(own.slice(Math.max(0, match.index - SNIPPET.before), match.index)).trimStart();
    const snippet = [before, match[0], oneLine(own.slice(end, end + SNIPPET.after))] as const;
    return { key: `${chatID} ${passageKey(place)}`, chatID, place, offset: from + match.index, at, snippet };
  });
}
