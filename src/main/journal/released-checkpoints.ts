// Journal version 2 kept checkpoints as events and restores as a field, with their content in the user's repository.

import type { SessionID, ToolDetail, TurnID } from '@parley/agent-chat';
import { addCheckpoint } from './checkpoints.ts';
import type { Database } from './database.ts';

/** Paths are relative to the top of the working tree. */
export interface ReleasedSnapshot {
  readonly folder: string;
  readonly repository: string;
  readonly tree: string;
  readonly head: string | null;
  readonly skipped: readonly string[];
  readonly modes: Record<string, number>;
}

type ReleasedEvent = { readonly turnID: TurnID; readonly at: number } & (
  | { readonly type: 'checkpoint'; readonly when: 'before' | 'after'; readonly snapshot: ReleasedSnapshot }
  | { readonly type: 'toolCallInputReady'; readonly detail: ToolDetail }
);

export interface ReleasedCheckpoints {
  readonly repositories: readonly string[];
  readonly events: readonly ReleasedEvent[];
  readonly restores: readonly {
    readonly at: number;
    readonly before: ReleasedSnapshot;
    readonly after: ReleasedSnapshot;
    readonly paths: readonly string[];
  }[];
}

export const chatsToMigrate = (database: Database): SessionID[] =>
  database
    .all<{ id: SessionID }>("SELECT id FROM chats JOIN fields ON chat = key AND name = 'repositories'")
    .map(({ id }) => id);

/** Null for a chat that has nothing to move. */
export function readReleasedCheckpoints(database: Database, chat: number): ReleasedCheckpoints | null {
  const field = (name: string): string | undefined =>
    database.all<{ json: string }>('SELECT json FROM fields WHERE chat = ? AND name = ?', chat, name)[0]
      ?.json;
  const repositories = field('repositories');
  if (!repositories) return null;
  // This skips imported events, which are stored compressed. Their checkpoints are another machine's.
  const rows = database.all<{ json: string }>(
    `SELECT json_remove(json, '$.input', '$.detail.change') AS json FROM events WHERE chat = ? AND turn IS NOT NULL
     AND (json LIKE '{"type":"checkpoint","when"%' OR json LIKE '{"type":"toolCallInputReady"%') ORDER BY turn, rowid`,
    chat,
  );
  return {
    repositories: JSON.parse(repositories) as string[],
    events: rows.map(({ json }) => JSON.parse(json) as ReleasedEvent),
    restores: JSON.parse(field('restores') ?? '[]') as ReleasedCheckpoints['restores'],
  };
}

/** The list of repositories stays until their refs have gone, and the rows are added only once. */
export function addMigrated(
  database: Database,
  chat: number,
  rows: readonly { turnID: TurnID | null; json: string }[],
): void {
  database.transaction(() => {
    if (database.all("SELECT 1 FROM checkpoints WHERE chat = ? AND json ->> '$.isMigrated'", chat).length > 0)
      return;
    for (const { turnID, json } of rows) addCheckpoint(database, chat, turnID, json);
  });
}

export function finishMigration(database: Database, chat: number): void {
  database.run("DELETE FROM fields WHERE chat = ? AND name IN ('repositories', 'restores')", chat);
}
