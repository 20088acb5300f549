import type { AgentStreamEvent, Notice } from '../model/index.ts';
import type { SessionEnvironment } from '../session/dialogue-session-factory.ts';

/** What the reader of a saved transcript needs from whoever has the file. */
export interface TranscriptHost {
  /** The chat is Parley's own, so it already has whatever Parley's process wrote to this file. */
  readonly isOwn: boolean;
  readonly path: string;
  /** The file is as the agent wrote it, so that the agent could read it. */
  readonly isVerbatim: boolean;
  emit(event: AgentStreamEvent): void;
  /** The turn that a row was noted under: empty before any turn, and undefined for a row never seen. */
  turnOfRow(rowID: string): string | undefined;
  noteRow(rowID: string, turnID: string): void;
  hasTurn(id: string): boolean;
  /** When the chat's last turn ended, or else was last prompted. Zero for an empty chat. */
  lastTurnAt(): number;
  /** The names in a folder. Paths here are relative to the transcript's own folder, and no link in them is followed. */
  list(folder: string): readonly string[];
  /** The text of a small file. */
  readNote(path: string): string | undefined;
  /** Gives the lines of a file from an offset on, and returns the new offset. A missing file has none. */
  read(path: string, offset: number, take: (json: unknown) => void): number;
}

export interface TranscriptReader {
  /** Returns false for a line that makes no sense. */
  line(json: unknown): boolean;
  /** The lines come again from the first, though the chat has some of them. */
  restart?(): void;
  notice(notice: Notice): void;
  /** The file ends here for now. If `isOver`, nothing that it left running is thought to run still. */
  pause(isOver: boolean): void;
  readonly summary: TranscriptSummary;
  /** Plain data, from which another reader goes on where this one stopped. */
  readonly state: unknown;
}

export interface TranscriptSummary {
  readonly folder: string | null;
  /** A title that the agent or the user gave. */
  readonly title: string | null;
  /** The user gave that title. */
  readonly isTitleChosen?: boolean;
  readonly isArchived?: boolean;
  /** False while it holds nothing but commands. */
  readonly isConversation: boolean;
  readonly isUnfinished: boolean;
  /** The time of the last row that had one, or zero. */
  readonly lastAt: number;
}

/** How an agent keeps its own history on disk. */
export interface SavedTranscripts {
  folder(env: Readonly<Record<string, string>>, home: string): string;
  /** Where in `folder` the transcripts are. A star stands for any one name. */
  readonly subfolders: readonly string[];
  isTranscript(name: string): boolean;
  /** Set where a transcript is an SQLite database of many sessions. */
  readonly database?: SessionDatabase;
  /** Goes up when the reader learns to find words that it used to miss, so that imported chats get them. */
  readonly revision?: number;
  /** Set where a session's file can be found by its id, and names each turn as the chat does. */
  readonly ownSessions?: {
    /** Null where only the file's lines can tell. */
    sessionOfFile(name: string): string | null;
    /** Where a running process notes the session that it is in, relative to `folder`, and how to read that. */
    readonly processNote: { path(pid: number): string; sessionIn(json: unknown): string | undefined };
  };
  /** Where a tool's whole output is, relative to the transcript's folder, given the path that its row names. */
  outputPath?(transcriptPath: string, named: string): string;
  loadReaders(): Promise<TranscriptReaders>;
}

export interface SessionDatabase {
  /** No other table can be read. */
  readonly tables: readonly string[];
  /** Selects each session's `id`, its `changedAt` and a `stamp` that changes when it does. */
  readonly sessions: string;
  /** Each selects some of the session `?1` as lines of JSON, in a column `json`. */
  readonly lines: readonly string[];
}

/** What a chat knows of the last turn that a fork keeps. */
export interface KeptTurn {
  /** Its prompts and last reply, and those of earlier turns if it had no reply. */
  readonly rowIDs: readonly string[];
  /** The agent began it and was cut short, so none of the ids is its own. */
  readonly hasUnnamedTurn: boolean;
}

/** A session that may grow, or a capture of the agent's output. */
export type TranscriptKind =
  | {
      readonly kind: 'session';
      readonly id: string;
      /** It is part of another conversation, and becomes a chat only if the user opens it. */
      readonly isUnlisted?: boolean;
    }
  | { readonly kind: 'stream' };

/** The start of another transcript, which this one goes on from without repeating it. */
export interface TranscriptBase {
  isFile(name: string): boolean;
  readonly bytes: number;
}

export interface TranscriptReaders {
  /** Tells a file's kind from one of its lines. */
  recognize(json: unknown): TranscriptKind | null;
  baseOf?(firstLine: unknown): TranscriptBase | undefined;
  sessionReader(host: TranscriptHost, sessionID: string, state: unknown): TranscriptReader;
  streamReader?(host: Pick<TranscriptHost, 'emit'>, environment: SessionEnvironment): TranscriptReader;
  readonly forkPoints?: SavedForkPoints;
}

/** For an agent whose forks end at a row of its transcript. */
export interface SavedForkPoints {
  /** The `forkAt` that keeps a turn whole. Null if the session lacks it. */
  endOfTurn(lines: Iterable<unknown>, turn: KeptTurn): string | null;
  /** The `forkAt` that keeps all before a prompt. */
  rowBefore(lines: Iterable<unknown>, promptID: string): string | null;
  /** How many lines a fork at that row may be shown, if the session has been compacted since. */
  linesBeforeCompaction(lines: Iterable<unknown>, rowID: string): number | null;
}
