// What the journal remembers of transcripts outside it.

import type { SessionID } from '@parley/agent-chat';
import type { Database } from './database.ts';

export interface Source {
  readonly chatID: SessionID;
  readonly isOwn: boolean;
}

export interface Sources {
  readonly sessions: Map<string, Source>;
  readonly stamps: Map<string, string>;
}

/** How far a session's file has been read. It is stored with the events that were made of it. */
export interface SourceProgress {
  readonly sessionID: string;
  readonly isOwn: boolean;
  readonly json: string;
  readonly rows: readonly (readonly [rowID: string, turnID: string])[];
}

export const progressField = (sessionID: string): string => `source ${sessionID}`;

export function readSources(database: Database): Sources {
  const sessions = database.all<{ session_id: string; chat_id: SessionID; is_own: number }>(
    'SELECT * FROM sources',
  );
  const files = database.all<{ path: string; stamp: string }>('SELECT * FROM files');
  return {
    sessions: new Map(
      sessions.map((row) => [row.session_id, { chatID: row.chat_id, isOwn: row.is_own === 1 }]),
    ),
    stamps: new Map(files.map(({ path, stamp }) => [path, stamp])),
  };
}

export function claimSession(database: Database, sessionID: string, chatID: string, isOwn: boolean): void {
  database.run('INSERT OR REPLACE INTO sources VALUES (?, ?, ?)', sessionID, chatID, Number(isOwn));
}

export function stampFile(database: Database, path: string, stamp: string): void {
  database.run('INSERT OR REPLACE INTO files VALUES (?, ?)', path, stamp);
}

export function saveProgress(
  database: Database,
  chat: number,
  chatID: string,
  progress: SourceProgress,
): void {
  claimSession(database, progress.sessionID, chatID, progress.isOwn);
  for (const [id, turnID] of progress.rows)
    database.run('INSERT OR IGNORE INTO saved_rows VALUES (?, ?, ?)', chat, id, turnID);
}
