// A transcript as JSON Lines, whatever form it is saved in.

import { closeSync, globSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import type { AgentKind } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import { stampOfDatabase } from '../files/describe-file.ts';
import { documentAsLines, isDocument } from './json-document.ts';
import { type Bytes, digestOf, jsonLines } from './lines.ts';
import { READERS } from './readers.ts';
import { sessionLines } from './session-database.ts';

/** For a transcript that cannot be read a line at a time. */
const MAX_WHOLE_MEBIBYTES = 500;
const MAX_WHOLE_BYTES = MAX_WHOLE_MEBIBYTES * 2 ** 20;
const TOO_LARGE = `It is over the limit of ${MAX_WHOLE_MEBIBYTES} MiB for a transcript that is compressed or is one JSON document.`;
const OPENING_BYTES = 64 * 1024;
/** A file is read on from an offset only if these bytes before it are as they were. */
const ANCHOR_BYTES = 512;

export interface Content extends Bytes {
  readonly changedAt: number;
  /** These are the file's own bytes. */
  readonly isVerbatim: boolean;
  /** Changes if reading can no longer go on from that offset. */
  anchorAt(offset: number): string;
}

export interface SavedSession {
  readonly path: string;
  readonly agentKind: AgentKind;
  readonly sessionID: string;
  /** The folder of the agent's own history. */
  readonly root?: string | undefined;
  readonly isInDatabase?: boolean | undefined;
}

function growing(bytes: Bytes, changedAt: number, isVerbatim: boolean): Content {
  return {
    ...bytes,
    changedAt,
    isVerbatim,
    anchorAt: (offset) => digestOf(bytes, offset - ANCHOR_BYTES, offset),
  };
}

const bytesOf = (buffer: Buffer): Bytes => ({
  size: buffer.length,
  read: (position, length) => buffer.subarray(position, position + length),
});

/** Any part of it may change. */
function rewritten(text: string, changedAt: number): Content {
  const bytes = bytesOf(Buffer.from(text));
  const digest = digestOf(bytes, 0, bytes.size);
  return { ...bytes, changedAt, isVerbatim: false, anchorAt: () => digest };
}

export function plainFile(path: string): Content {
  const { size, mtimeMs } = statSync(path);
  function read(position: number, length: number): Buffer {
    const [buffer, descriptor] = [Buffer.allocUnsafe(length), openSync(path, 'r')];
    try {
      return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
    } finally {
      closeSync(descriptor);
    }
  }
  return growing({ size, read }, mtimeMs, true);
}

/** A session is read in many slices, so the last one that took work to convert is kept. */
const kept = new Map<string, { stamp: string; content: Content }>();

function remembered(slot: 'file' | 'session', stamp: string, make: () => Content): Content {
  const known = kept.get(slot);
  const content = known?.stamp === stamp ? known.content : make();
  kept.set(slot, { stamp, content });
  return content;
}

function decompressed(path: string): Buffer {
  try {
    return zstdDecompressSync(readFileSync(path), { maxOutputLength: MAX_WHOLE_BYTES });
  } catch (error) {
    throw new Error(error instanceof RangeError ? TOO_LARGE : 'It cannot be decompressed.', { cause: error });
  }
}

export function fileContent(path: string): Content {
  const file = plainFile(path);
  const stamp = `${path} ${file.size} ${file.changedAt}`;
  if (path.endsWith('.zst'))
    return remembered('file', stamp, () => growing(bytesOf(decompressed(path)), file.changedAt, false));
  if (!isDocument(file.read(0, OPENING_BYTES).toString())) return file;
  if (file.size > MAX_WHOLE_BYTES) throw new Error(TOO_LARGE);
  return remembered('file', stamp, () => rewritten(documentAsLines(readFileSync(path)), file.changedAt));
}

/** Only a transcript in the agent's own history can be a base. */
function withBases(path: string, session: SavedSession, seen: readonly string[]): Content {
  const [own, { agentKind, root }] = [fileContent(path), session];
  const [readers, saved] = [READERS.get(agentKind), agentOfKind(agentKind).savedTranscripts];
  const base = readers?.baseOf?.(jsonLines(own).next().value?.json);
  if (!base || !saved || !root) return own;
  const found = globSync(
    saved.subfolders.map((folder) => `${folder}/*`),
    { cwd: root },
  )
    .map((name) => join(root, name))
    .find(
      (each) => saved.isTranscript(basename(each)) && base.isFile(basename(each)) && !seen.includes(each),
    );
  if (!found) return own;

  const before = withBases(found, session, [...seen, found]);
  const seam = before.size - Math.max(0, fileContent(found).size - base.bytes);
  function read(position: number, length: number): Buffer {
    if (position >= seam) return own.read(position - seam, length);
    const start = before.read(position, Math.min(length, seam - position));
    return position + length > seam ? Buffer.concat([start, own.read(0, position + length - seam)]) : start;
  }
  return growing({ size: seam + own.size, read }, own.changedAt, false);
}

export function sessionContent(session: SavedSession): Content {
  const { path, agentKind, sessionID, isInDatabase } = session;
  if (isInDatabase) {
    const { stamp, changedAt } = stampOfDatabase(path);
    return remembered('session', `${path} ${stamp} ${sessionID}`, () =>
      rewritten(sessionLines(agentKind, path, sessionID), changedAt),
    );
  }
  const { size, mtimeMs } = statSync(path);
  return remembered('session', `${path} ${size} ${mtimeMs}`, () => withBases(path, session, [path]));
}
