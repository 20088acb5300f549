import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import {
  agentOfKind,
  type TranscriptHost,
  type TranscriptReader,
  type TranscriptSummary,
} from '@parley/agent-chat/agents';
import type { ImportedEvents } from '../chats/chat-log.ts';
import { titleOf } from '../chats/summary.ts';
import { ExportReader } from '../export/jsonl.ts';
import type { Database } from '../journal/database.ts';
import { toRows } from '../journal/batch.ts';
import { ChatReader } from '../journal/reader.ts';
import { progressField } from '../journal/sources.ts';
import { type Content, plainFile, sessionContent } from './content.ts';
import { EventSink } from './event-sink.ts';
import { jsonLines, START, type Cursor } from './lines.ts';
import { MissedWords } from './missed-words.ts';
import { READERS } from './readers.ts';
import type { TranscriptFile } from './recognize.ts';
import { sideFile } from './side-files.ts';

/** So much of a file is stored in one write, behind which a live chat's may have to wait. */
const SLICE_BYTES = 1024 * 1024;
/** A last line that stays half written for this long is cut. */
const CUT_AFTER_MS = 3000;
/** Work that has written nothing for this long is taken to have ended. */
const OVER_AFTER_MS = 10 * 60_000;

const MAX_NOTE_BYTES = 4096;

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
  /** It holds only what an earlier version missed. */
  readonly isRepair?: boolean;
}

/** It is stored, so a new field must be optional. */
interface Progress {
  readonly cursor: Cursor;
  readonly anchor: string;
  readonly title: string | null;
  readonly promptTitle: string | null;
  readonly reader: unknown;
  readonly revision?: number | undefined;
}

const isCommand = (title: string): boolean => /^[/!]/.test(title);

/** Reads a file on from where its chat has it, a slice at a time. */
export class FileImport {
  readonly #request: ImportRequest;
  readonly #content: Content;
  readonly #revision: number | undefined;
  /** Set if an earlier revision of the reader stored it. */
  readonly #outdated: Progress | undefined;
  readonly #chat: ChatReader;
  readonly #sink: EventSink;
  readonly #reader: TranscriptReader;
  readonly #rows = new Map<string, string>();
  #progress: Omit<Progress, 'anchor' | 'reader'>;
  #damaged: { first: number; last: number } | null = null;

  constructor(journal: Database, request: ImportRequest) {
    this.#request = request;
    this.#content = sessionContent(request);
    this.#revision = agentOfKind(request.agentKind).savedTranscripts?.revision;
    this.#chat = new ChatReader(journal, request.chatID);
    this.#sink = new EventSink(this.#chat, request);
    const stored = this.#chat.field(progressField(request.sessionID)) as Progress | undefined;
    const cursor =
      stored && stored.anchor === this.#content.anchorAt(stored.cursor.offset) ? stored.cursor : START;
    this.#progress = { title: stored?.title ?? null, promptTitle: stored?.promptTitle ?? null, cursor };
    this.#outdated = request.format === 'session' && stored?.revision !== this.#revision ? stored : undefined;
    this.#reader = this.#openReader(stored?.reader ?? null);
    if (cursor === START) this.#reader.restart?.();
  }

  next(): Slice {
    if (this.#outdated) return this.#repair(this.#outdated);
    const { sessionID, isOwn, format } = this.#request;
    const mtimeMs = this.#content.changedAt;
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
      anchor: this.#content.anchorAt(cursor.offset),
      revision: this.#revision,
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

  /** Reads afresh all that the chat has had of the file. */
  #repair(stored: Progress): Slice {
    const { agentKind, sessionID, isOwn } = this.#request;
    const missed = new MissedWords(this.#chat);
    const reader = READERS.get(agentKind)?.sessionReader(this.#hostFor(missed), sessionID, null);
    for (const { json, next } of jsonLines(this.#content)) {
      if (next.offset > this.#progress.cursor.offset) break;
      if (json !== undefined) reader?.line(json);
    }
    reader?.pause(true);
    const { events, rows, relinked } = missed.compare(isOwn);
    const json = JSON.stringify({ ...stored, revision: this.#revision } satisfies Progress);
    return {
      ...this.#reader.summary,
      rows: { ...toRows(events), relinked, source: { sessionID, isOwn, json, rows } },
      headEvents: [],
      json: null,
      title: null,
      titleBefore: null,
      hasNewMessages: false,
      hasMore: true,
      isRepair: true,
    };
  }

  #readLines(quietMs: number): { cursor: Cursor; hasMore: boolean; awaitsLine: boolean } {
    let { cursor } = this.#progress;
    let [hasMore, awaitsLine] = [false, false];
    const end = cursor.offset + SLICE_BYTES;
    for (const { json, number, isCut, isGarbled, next } of jsonLines(this.#content, cursor)) {
      // A chat is made only for a conversation, so the first slice goes on until it is one.
      hasMore =
        cursor.offset >= end && (this.#request.chatID !== null || this.#reader.summary.isConversation);
      awaitsLine = isCut && quietMs < CUT_AFTER_MS && !this.#request.isOver;
      if (hasMore || awaitsLine) break;
      if (json !== undefined) this.#reportDamage();
      if (json === undefined || !this.#reader.line(json))
        this.#damaged = { first: this.#damaged?.first ?? number, last: number };
      if (isGarbled)
        this.#warnOnce(
          'garbled',
          `Line ${number} of the transcript is not valid UTF-8. From there on, what could not be read shows as “\ufffd”.`,
        );
      cursor = next;
    }
    this.#reportDamage();
    return { cursor, hasMore, awaitsLine };
  }

  #reportDamage(): void {
    if (!this.#damaged) return;
    const { first, last } = this.#damaged;
    this.#damaged = null;
    const text =
      first === last
        ? `Line ${first} of the transcript is cut or damaged, and was skipped.`
        : `Lines ${first} to ${last} of the transcript are cut or damaged, and were skipped.`;
    this.#warnOnce('damaged', text, first);
  }

  /** It is noted as a row, so that reading the file again does not report it again. */
  #warnOnce(problem: string, text: string, line = 0): void {
    const rowID = `${problem} ${this.#request.sessionID} ${line}`;
    if (this.#turnOfRow(rowID) !== undefined) return;
    this.#rows.set(rowID, '');
    this.#reader.notice({ level: 'warning', text });
  }

  #turnOfRow(id: string): string | undefined {
    return this.#rows.get(id) ?? (this.#request.chatID ? this.#chat.turnOfRow(id) : undefined);
  }

  #lastTurnAt(): number {
    const turn = this.#chat.turns().at(-1);
    let at = 0;
    for (const event of turn ? this.#chat.events(turn) : [])
      if (event.type === 'userMessage' || event.type === 'sessionEnd') at = Math.max(at, event.at);
    return at;
  }

  #openReader(state: unknown): TranscriptReader {
    const { format, agentKind, sessionID } = this.#request;
    const saved = format === 'export' ? undefined : READERS.get(agentKind);
    if (!saved) return new ExportReader(this.#sink);
    if (format === 'stream' && saved.streamReader)
      return saved.streamReader(this.#sink, {
        now: () => Math.round(this.#content.changedAt),
        newID: randomUUID,
        sleep: async () => {},
      });
    const host = this.#hostFor({
      emit: (event) => this.#sink.emit(event),
      hasTurn: (id) => this.#sink.hasTurn(id),
      turnOfRow: (id) => this.#turnOfRow(id),
      noteRow: (id, turnID) => this.#rows.set(id, turnID),
    });
    return saved.sessionReader(host, sessionID, state);
  }

  #hostFor(chat: Pick<TranscriptHost, 'emit' | 'hasTurn' | 'turnOfRow' | 'noteRow'>): TranscriptHost {
    const { path, isOwn } = this.#request;
    function contentOf(name: string): Content | undefined {
      const file = sideFile(path, name);
      return file && statSync(file).isFile() ? plainFile(file) : undefined;
    }
    let lastTurnAt: number | undefined;
    return {
      path,
      isOwn,
      isVerbatim: this.#content.isVerbatim,
      emit: (event) => chat.emit(event),
      hasTurn: (id) => chat.hasTurn(id),
      turnOfRow: (id) => chat.turnOfRow(id),
      noteRow: (id, turnID) => chat.noteRow(id, turnID),
      lastTurnAt: () => (lastTurnAt ??= this.#lastTurnAt()),
      list(name) {
        const folder = sideFile(path, name);
        return folder && statSync(folder).isDirectory() ? readdirSync(folder) : [];
      },
      readNote: (name) => contentOf(name)?.read(0, MAX_NOTE_BYTES).toString(),
      read(name, from, take) {
        let offset = from;
        const content = contentOf(name);
        if (!content) return offset;
        for (const { json, isCut, next } of jsonLines(content, { offset, line: 0 })) {
          if (!isCut) take(json);
          ({ offset } = next);
        }
        return offset;
      },
    };
  }
}
