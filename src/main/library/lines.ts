import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { LineFramer, parseJSON } from '@parley/agent-chat';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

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
  readonly next: Cursor;
}

/** A file's lines, less the blank ones, in bounded memory. */
export function* jsonLines(path: string, from = START): Generator<JSONLine> {
  let text: string | null = '';
  const framer = new LineFramer({ line: (line) => (text = line), lineTooLong: () => (text = null) });
  let [cursor, position] = [from, from.offset];

  function* endLine(offset: number, hasNewline: boolean): Generator<JSONLine> {
    text = '';
    framer.endLine();
    const [json, number] = [parsed(text), cursor.line + 1];
    const isCut = !hasNewline && json === undefined;
    if (!isCut) cursor = { offset, line: cursor.line + Number(hasNewline) };
    if (json !== undefined || text?.trim() !== '') yield { json, number, isCut, next: cursor };
  }

  const descriptor = openSync(path, 'r');
  try {
    for (
      let chunk;
      (chunk = readAt(descriptor, position, CHUNK_BYTES)).length > 0;
      position += chunk.length
    ) {
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
        framer.push(chunk.subarray(start, end));
        yield* endLine(position + end + 1, true);
      }
      framer.push(chunk.subarray(start));
    }
    yield* endLine(position, false);
  } finally {
    closeSync(descriptor);
  }
}

function parsed(text: string | null): unknown {
  try {
    return parseJSON(text ?? '');
  } catch {
    return undefined;
  }
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}

/** A digest of a stretch of a file. */
export function digestOf(path: string, from: number, to: number): string {
  const [hash, descriptor] = [createHash('sha256'), openSync(path, 'r')];
  try {
    for (let position = Math.max(0, from); position < to; position += CHUNK_BYTES)
      hash.update(readAt(descriptor, position, Math.min(CHUNK_BYTES, to - position)));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('base64url');
}
