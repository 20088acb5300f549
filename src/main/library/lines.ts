import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { LineFramer, parseJSON } from '@parley/agent-chat';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface Bytes {
  readonly size: number;
  read(position: number, length: number): Buffer;
}

export interface Cursor {
  readonly offset: number;
  /** How many lines end before the offset. */
  readonly line: number;
}

export const START: Cursor = { offset: 0, line: 0 };

export interface JSONLine {
  /** Undefined if the line is not JSON, or is over the limit. */
  readonly json: unknown;
  /** Counting from 1. */
  readonly number: number;
  /** The file ends in the middle of it, so `next` is still its start. */
  readonly isCut: boolean;
  /** Some of it is not UTF-8, and was replaced. */
  readonly isGarbled: boolean;
  readonly next: Cursor;
}

/** A file's lines, less the blank ones, in bounded memory. */
export function* jsonLines(bytes: Bytes, from = START): Generator<JSONLine, void> {
  let text: string | null = '';
  const framer = new LineFramer({ line: (line) => (text = line), lineTooLong: () => (text = null) });
  let [cursor, position] = [from, from.offset];

  function* endLine(offset: number, hasNewline: boolean): Generator<JSONLine> {
    text = '';
    framer.endLine();
    const [json, number] = [parsed(text), cursor.line + 1];
    const isCut = !hasNewline && json === undefined;
    // The replacement character may also be the file's own.
    const isGarbled =
      json !== undefined &&
      text.includes('\ufffd') &&
      !isUtf8(bytes.read(cursor.offset, offset - cursor.offset));
    if (!isCut) cursor = { offset, line: cursor.line + Number(hasNewline) };
    if (json !== undefined || text?.trim() !== '') yield { json, number, isCut, isGarbled, next: cursor };
  }

  for (let chunk; (chunk = bytes.read(position, CHUNK_BYTES)).length > 0; position += chunk.length) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      framer.push(chunk.subarray(start, end));
      yield* endLine(position + end + 1, true);
    }
    framer.push(chunk.subarray(start));
  }
  yield* endLine(position, false);
}

function parsed(text: string | null): unknown {
  try {
    return parseJSON(text ?? '');
  } catch {
    return undefined;
  }
}

export function digestOf(bytes: Bytes, from: number, to: number): string {
  const hash = createHash('sha256');
  for (let position = Math.max(0, from); position < to; position += CHUNK_BYTES)
    hash.update(bytes.read(position, Math.min(CHUNK_BYTES, to - position)));
  return hash.digest('base64url');
}
