// Reads an agent's SQLite database of sessions.

import { constants, DatabaseSync } from 'node:sqlite';
import type { AgentKind } from '@parley/agent-chat';
import { agentOfKind, type SessionDatabase } from '@parley/agent-chat/agents';

const BUSY_TIMEOUT_MS = 2000;

export interface StoredSession {
  readonly id: string;
  readonly changedAt: number;
  readonly stamp: string;
}

function query(
  kind: AgentKind,
  path: string,
  select: (database: SessionDatabase) => readonly string[],
  ...values: string[]
): unknown[] {
  const described = agentOfKind(kind).savedTranscripts?.database;
  if (!described) return [];
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    // The agent may keep credentials in other tables.
    database.setAuthorizer((action, table) =>
      action === constants.SQLITE_READ && !described.tables.includes(table ?? '')
        ? constants.SQLITE_DENY
        : constants.SQLITE_OK,
    );
    return select(described).flatMap((sql) => database.prepare(sql).all(...values));
  } finally {
    database.close();
  }
}

export const sessionsIn = (kind: AgentKind, path: string): StoredSession[] =>
  query(kind, path, ({ sessions }) => [sessions]) as StoredSession[];

export const sessionLines = (kind: AgentKind, path: string, sessionID: string): string =>
  (query(kind, path, ({ lines }) => lines, sessionID) as { json: string }[])
    .map(({ json }) => `${json}\n`)
    .join('');
