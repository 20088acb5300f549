import { rmSync } from 'node:fs';
import type { TurnID } from '@parley/agent-chat';
import { PASSAGE_KINDS, type PassageKind, type PassagePlace } from '@parley/agent-chat';
import { Database } from '../journal/database.ts';
import { compress, decompress } from '../journal/packs.ts';
import { APPLICATION_ID } from '../journal/schema.ts';

/** The index is made again from the journal whenever it cannot be used, so it has no migrations. */
const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  -- Some 8 KB of a chat's passages, compressed. Rows are only appended or blanked, as erasure.ts explains.
  CREATE TABLE documents (key INTEGER PRIMARY KEY, chat_id TEXT NOT NULL, kinds INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
  CREATE INDEX documents_by_chat ON documents (chat_id);
  CREATE TABLE sketches (key INTEGER PRIMARY KEY, bits BLOB NOT NULL) STRICT;

  -- Which documents hold each run of three characters. With their positions too, it would be five times the size.
  CREATE VIRTUAL TABLE trigrams USING fts5 (text, tokenize = trigram, detail = none, content = '', contentless_delete = 1);
  CREATE TABLE chats (id TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE turns (
    chat_id TEXT NOT NULL, id TEXT NOT NULL, size INTEGER NOT NULL, passages INTEGER NOT NULL, PRIMARY KEY (chat_id, id)
  ) STRICT, WITHOUT ROWID;
  -- Has a row while the trigrams are due to be merged, which also rids them of an erased chat's.
  CREATE TABLE unmerged (is_due INTEGER PRIMARY KEY) STRICT;
`;

export function removeIndex(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

export function openIndex(path: string): Database {
  try {
    return new Database(path, [SCHEMA]);
  } catch {
    removeIndex(path);
    return new Database(path, [SCHEMA]);
  }
}

/** A passage, or part of a long one. */
export interface Piece extends PassagePlace {
  readonly turnID: TurnID;
  readonly at: number;
  /** Where it begins in its passage. */
  readonly from: number;
  readonly length: number;
}

export const DOCUMENT_SIZE = 8 * 1024;
/** A piece goes on this far into the next, so that any match lies whole in the one where it begins. */
export const OVERLAP = 256;

export const kindBit = (kind: PassageKind): number => 1 << PASSAGE_KINDS.indexOf(kind);

/** The text comes first and as it is, so that a document with no match costs no parsing. */
export const encodeDocument = (text: string, pieces: readonly Piece[]): Uint8Array =>
  compress(`${text}\n${JSON.stringify(pieces)}`);

export function decodeDocument(data: Uint8Array): { text: string; pieces: () => Piece[] } {
  const whole = decompress(data);
  const end = whole.lastIndexOf('\n');
  return { text: whole.slice(0, end), pieces: () => JSON.parse(whole.slice(end + 1)) as Piece[] };
}
