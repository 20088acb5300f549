import { rmSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { TurnID } from '@parley/agent-chat';
import { PASSAGE_KINDS, type PassageKind, type PassagePlace } from '@parley/agent-chat';
import { Database } from '../journal/database.ts';
import { APPLICATION_ID } from '../journal/schema.ts';

/** Raise it whenever the schema, the passages or their grams change. An index of any other version is erased and made again. */
const VERSION = 2;

const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  -- A few passages, or a piece of a long one. Rows are only appended or blanked, as erasure.ts explains.
  CREATE TABLE documents (key INTEGER PRIMARY KEY, kinds INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
  CREATE TABLE spans (
    first INTEGER PRIMARY KEY, last INTEGER NOT NULL, chat_id TEXT NOT NULL, rank INTEGER NOT NULL, is_one_passage INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX spans_by_chat ON spans (chat_id);

  -- Which documents hold each gram. With their positions too, it would be five times the size.
  CREATE VIRTUAL TABLE grams USING fts5 (tokens, tokenize = ascii, detail = none, content = '', contentless_delete = 1);
  -- Room for a whole commit, so that it makes one segment, and fewer rounds of merging.
  INSERT INTO grams (grams, rank) VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);
  CREATE TABLE chats (id TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE turns (
    chat_id TEXT NOT NULL, id TEXT NOT NULL, size INTEGER NOT NULL, passages INTEGER NOT NULL, PRIMARY KEY (chat_id, id)
  ) STRICT, WITHOUT ROWID;
  -- Has a row while the grams are due to be merged, which also rids them of an erased chat's.
  CREATE TABLE unmerged (is_due INTEGER PRIMARY KEY) STRICT;
`;

export function removeIndex(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

function isCurrent(path: string): boolean {
  let index: Database | undefined;
  try {
    index = new Database(path, 'readOnly');
    return index.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version === VERSION;
  } catch {
    return false;
  } finally {
    index?.close();
  }
}

export function openIndex(path: string): Database {
  if (!isCurrent(path)) removeIndex(path);
  return new Database(path, [...Array<string>(VERSION - 1).fill(''), SCHEMA]);
}

/** Consecutive documents of one chat and one rank. */
export interface Span {
  readonly first: number;
  readonly last: number;
  /** They are the pieces of one long passage. */
  readonly isOnePassage: boolean;
}

/** A passage, or part of a long one. */
export interface Piece extends PassagePlace {
  readonly turnID: TurnID;
  readonly at: number;
  readonly text: string;
}

/** Short passages are gathered into documents of this size. */
export const DOCUMENT_SIZE = 4 * 1024;
/** A longer passage is cut into pieces of this size. */
export const PIECE_SIZE = 8 * 1024;
/** A piece goes on this far into the next, so that a term lies whole in the one where it begins. */
export const OVERLAP = 512;

/** Hits come in this order. Titles rank with prompts. */
export const RANKS: Record<PassageKind, number> = {
  prompt: 0,
  reply: 1,
  thinking: 1,
  tool: 2,
  output: 2,
  diff: 2,
};

export const kindBit = (kind: PassageKind): number => 1 << PASSAGE_KINDS.indexOf(kind);

/** The other ranks are a sixth of the text, and most of what a search reads. At this size, zlib is quicker than zstd. */
const COMPRESSED_RANK = RANKS.output;

export function encodeDocument(pieces: readonly Piece[], rank: number): Uint8Array {
  const json = JSON.stringify(pieces);
  return rank === COMPRESSED_RANK ? deflateRawSync(json, { level: 1 }) : Buffer.from(json);
}

export function decodeDocument(data: Uint8Array, rank: number): Piece[] {
  const json = rank === COMPRESSED_RANK ? inflateRawSync(data) : Buffer.from(data);
  return JSON.parse(json.toString()) as Piece[];
}
