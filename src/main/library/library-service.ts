import { writeFile } from 'node:fs/promises';
import type { AgentInput, AgentKind, TurnID } from '@parley/agent-chat';
import type { ChangedFile } from '../../preload/changes.ts';
import type { ChatSummary, ExportFormat } from '../../preload/contract.ts';
import { knownEdits } from '../changes/known-edits.ts';
import { attachmentsForBrief } from '../export/brief/attachments.ts';
import { briefOf } from '../export/brief/brief.ts';
import { copiedTextOf } from '../export/copied-text.ts';
import { jsonlOf } from '../export/jsonl.ts';
import { markdownOf } from '../export/markdown.ts';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';
import { FileImport, type ImportRequest, type Slice } from './file-import.ts';
import { copyUncompacted, type Cut, findForkPoint, type SessionFile } from './fork-source.ts';
import { recognize, type TranscriptFile, whyNoTranscript } from './recognize.ts';
import { sessionsIn, type StoredSession } from './session-database.ts';

/** The library's work on files, which is slow and synchronous, and so has a thread of its own. */
export class LibraryService {
  readonly #journal: Database;
  /** Only a session's reader can be stored between slices. */
  readonly #unfinished = new Map<string, FileImport>();

  constructor(journal: Database) {
    this.#journal = journal;
  }

  recognize(path: string): TranscriptFile | null {
    return recognize(path);
  }

  whyNoTranscript(path: string): string {
    return whyNoTranscript(path);
  }

  sessionsIn(kind: AgentKind, path: string): StoredSession[] {
    return sessionsIn(kind, path);
  }

  read(request: ImportRequest): Slice {
    const begun = request.chatID === null ? undefined : this.#unfinished.get(request.sessionID);
    const reading = begun ?? new FileImport(this.#journal, request);
    this.#unfinished.delete(request.sessionID);
    const slice = reading.next();
    if (slice.hasMore && request.format !== 'session') this.#unfinished.set(request.sessionID, reading);
    return slice;
  }

  forkPoint(file: SessionFile, cut: Cut): string | null {
    return findForkPoint(file, cut);
  }

  copyUncompacted(file: SessionFile, forkAt: string, copyPath: string): boolean {
    return copyUncompacted(file, forkAt, copyPath);
  }

  brief(summary: ChatSummary, lastTurnID: TurnID | null, changedPaths: readonly string[]): string {
    return briefOf(summary, new ChatReader(this.#journal, summary.id), lastTurnID, changedPaths);
  }

  briefAttachments(chatID: string): AgentInput[] {
    return attachmentsForBrief(new ChatReader(this.#journal, chatID));
  }

  knownEdits({ id, folder }: ChatSummary, turnID: TurnID | null): ChangedFile[] {
    return knownEdits(new ChatReader(this.#journal, id), folder, turnID);
  }

  copiedText(summary: ChatSummary): string {
    return copiedTextOf(summary, new ChatReader(this.#journal, summary.id));
  }

  export(summary: ChatSummary, format: ExportFormat, path: string): Promise<void> {
    const lines = format === 'jsonl' ? jsonlOf : markdownOf;
    return writeFile(path, lines(summary, new ChatReader(this.#journal, summary.id)));
  }
}
