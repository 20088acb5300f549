// Checkpoints and restores are stored as JSON that the journal does not read.

import type { TurnID } from '@parley/agent-chat';
import type { Database } from './database.ts';

export type CheckpointRange = { readonly only: TurnID } | { readonly from: TurnID } | 'all';

export interface CheckpointRow {
  readonly turnID: TurnID;
  readonly json: string;
}

/** With no turn, it is a restore. */
export function addCheckpoint(database: Database, chat: number, turnID: TurnID | null, json: string): void {
  if (turnID === null) return database.run('INSERT INTO checkpoints VALUES (?, NULL, ?)', chat, json);
  database.run(
    'INSERT INTO checkpoints SELECT chat, key, ? FROM turns WHERE chat = ? AND id = ?',
    json,
    chat,
    turnID,
  );
}

/** Rewound turns are included, since their changes may still be in the files. */
export function readCheckpoints(
  database: Database,
  chat: number,
  firstTurn: number,
  lastTurn: number,
): CheckpointRow[] {
  return database.all(
    `SELECT id AS turnID, json FROM checkpoints JOIN turns ON key = turn
     WHERE checkpoints.chat = ? AND turn BETWEEN ? AND ? ORDER BY checkpoints.rowid`,
    chat,
    firstTurn,
    lastTurn,
  );
}

/** The latest, oldest first. */
export function readRestores(database: Database, chat: number, limit: number): string[] {
  return database
    .all<{ json: string }>(
      'SELECT json FROM checkpoints WHERE chat = ? AND turn IS NULL ORDER BY rowid DESC LIMIT ?',
      chat,
      limit,
    )
    .map(({ json }) => json)
    .reverse();
}
