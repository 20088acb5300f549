import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TranscriptHost, TranscriptReader, TranscriptSummary } from '@parley/agent-chat/agents';
import type { ImportedEvents } from '../chats/chat-log.ts';
import { titleOf } from '../chats/summary.ts';
import { ExportReader } from '../export/jsonl.ts';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';
import { progressField } from '../journal/sources.ts';
import { EventSink } from './event-sink.ts';
import { digestOf, jsonLines, START, type Cursor } from './lines.ts';
import { READERS } from './readers.ts';
import type { TranscriptFile } from './recognize.ts';

/** So much of a file is stored in one write, behind which a live chat's may have to wait. */
const SLICE_BYTES = 1024 * 1024;
/** A file is read on from its offset only if these bytes before it are as they were. */
const ANCHOR_BYTES = 512;
/** A last line that stays half written for this long is cut. */
const CUT_AFTER_MS = 3000;
/** Work that has written nothing for this long is taken to have ended. */
const OVER_AFTER_MS = 10 * 60_000;

export interface ImportRequest extends TranscriptFile {
  readonly chatID: string | null;
  readonly isOwn: boolean;
  /** Whatever wrote the file has ended. */
  readonly isOver: boolean;
}

export interface Slice extends ImportedEvents, TranscriptSummary {
  /** The title that the file gave last time, which the user may have replaced. */
  readonly titleBefore: string | null;
  /** More than commands and what they printed. */
  readonly hasNewMessages: boolean;
  readonly hasMore: boolean;
}

/** It is stored, so a new field must be optional. */
interface Progress {
  readonly cursor: Cursor;
  readonly anchor: string;
  readonly title: string | null;
  readonly promptTitle: string | null;
  readonly reader: unknown;
}

const isCommand = (title: string): boolean => /^[/!]/.test(title);

/** Reads a file on from where its chat has it, a slice at a time. */
export class FileImport {
  readonly #request: ImportRequest;
  readonly #chat: ChatReader;
  readonly #sink: EventSink;
  readonly #reader: TranscriptReader;
  readonly #rows = new Map<string, string>();
  #progress: Omit<Progress, 'anchor' | 'reader'>;
  #damaged: { first: number; last: number } | null = null;

  constructor(journal: Database, request: ImportRequest) {
    this.#request = request;
    this.#chat = new ChatReader(journal, request.chatID);
    this.#sink = new EventSink(this.#chat, request);
    const stored = this.#chat.field(progressField(request.sessionID)) as Progress | undefined;
    const cursor = stored && stored.anchor === this.#anchorAt(stored.cursor) ? stored.cursor : START;
    this.#progress = { title: stored?.title ?? null, promptTitle: stored?.promptTitle ?? null, cursor };
    this.#reader = this.#openReader(stored?.reader ?? null);
  }

  next(): Slice {
    const { path, sessionID, isOwn, format } = this.#request;
    const { mtimeMs } = statSync(path);
    const { cursor, hasMore, awaitsLine } = this.#readLines(Date.now() - mtimeMs);
    if (!hasMore) {
      const lastSignAt = Math.min(mtimeMs, this.#reader.summary.lastAt || mtimeMs);
      this.#reader.pause(this.#request.isOver || Date.now() - lastSignAt > OVER_AFTER_MS);
    }

    const { summary, state } = this.#reader;
    const { events } = this.#sink;
    let { promptTitle } = this.#progress;
    for (const event of events) {
      const title = promptTitle === null || isCommand(promptTitle) ? titleOf(event) : null;
      if (title && (promptTitle === null || !isCommand(title))) promptTitle = title;
    }
    const [titleBefore, title] = [this.#progress.title, summary.title?.trim().slice(0, 200) || promptTitle];
    this.#progress = { cursor, title, promptTitle };
    const json = JSON.stringify({
      ...this.#progress,
      anchor: this.#anchorAt(cursor),
      reader: state,
    } satisfies Progress);
    const imported = this.#sink.take();
    // A file that is read once counts as known only when all of it is stored.
    const source =
      format === 'session' || !hasMore ? { sessionID, isOwn, json, rows: [...this.#rows] } : undefined;
    return {
      ...imported,
      ...summary,
      rows: { ...imported.rows, source },
      title,
      titleBefore,
      lastAt: Math.min(summary.lastAt || mtimeMs, Date.now()),
      isUnfinished: summary.isUnfinished || awaitsLine,
      hasNewMessages: events.some((event) =>
        event.type === 'messageStarted' ? event.role === 'assistant' : !isCommand(titleOf(event) ?? '/'),
      ),
      hasMore,
    };
  }

  #readLines(quietMs: number): { cursor: Cursor; hasMore: boolean; awaitsLine: boolean } {
    let { cursor } = this.#progress;
    let [hasMore, awaitsLine] = [false, false];
    const end = cursor.offset + SLICE_BYTES;
    for (const { json, number, isCut, next } of jsonLines(this.#request.path, cursor)) {
      // A chat is made only for a conversation, so the first slice goes on until it is one.
      hasMore =
        cursor.offset >= end && (this.#request.chatID !== null || this.#reader.summary.isConversation);
      awaitsLine = isCut && quietMs < CUT_AFTER_MS && !this.#request.isOver;
      if (hasMore || awaitsLine) break;
      if (json !== undefined) this.#reportDamage();
      if (json === undefined || !this.#reader.line(json))
        this.#damaged = { first: this.#damaged?.first ?? number, last: number };
      cursor = next;
    }
    this.#reportDamage();
    return { cursor, hasMore, awaitsLine };
  }

  #reportDamage(): void {
    if (!this.#damaged) return;
    const { first, last } = this.#damaged;
    this.#damaged = null;
    // Noted as a row, so that reading the file again does not report it again.
    const rowID = `damaged ${this.#request.sessionID} ${first}`;
    if (this.#turnOfRow(rowID) !== undefined) return;
    this.#rows.set(rowID, '');
    const text =
      first === last
        ? `Line ${first} of the transcript is cut or damaged, and was skipped.`
        : `Lines ${first} to ${last} of the transcript are cut or damaged, and were skipped.`;
    this.#reader.notice({ level: 'warning', text });
  }

  #turnOfRow(id: string): string | undefined {
    return this.#rows.get(id) ?? (this.#request.chatID ? this.#chat.turnOfRow(id) : undefined);
  }

  #anchorAt({ offset }: Cursor): string {
    return digestOf(this.#request.path, offset - ANCHOR_BYTES, offset);
  }

  #openReader(state: unknown): TranscriptReader {
    const { path, format, agentKind, sessionID, isOwn } = this.#request;
    const saved = format === 'export' ? undefined : READERS.get(agentKind);
    if (!saved) return new ExportReader(this.#sink);
    const { mtimeMs } = statSync(path);
    if (format === 'stream')
      return saved.streamReader(this.#sink, {
        now: () => Math.round(mtimeMs),
        newID: randomUUID,
        sleep: async () => {},
      });
    const beside = (name: string): string => join(dirname(path), name);
    const host: TranscriptHost = {
      path,
      isOwn,
      emit: (event) => this.#sink.emit(event),
      hasTurn: (id) => this.#sink.hasTurn(id),
      turnOfRow: (id) => this.#turnOfRow(id),
      noteRow: (id, turnID) => this.#rows.set(id, turnID),
      list: (folder) =>
        statSync(beside(folder), { throwIfNoEntry: false })?.isDirectory() ? readdirSync(beside(folder)) : [],
      read(name, from, take) {
        let offset = from;
        if (!statSync(beside(name), { throwIfNoEntry: false })?.isFile()) return offset;
        for (const { json, isCut, next } of jsonLines(beside(name), { offset, line: 0 })) {
          if (!isCut) take(json);
          ({ offset } = next);
        }
        return offset;
      },
    };
    return saved.sessionReader(host, sessionID, state);
  }
}
