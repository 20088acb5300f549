/** "PRLY", in the database's header. */
export const APPLICATION_ID = 0x50_52_4c_59;

/**
 * Migration n takes a database from version n to n + 1. A released one never changes: add another,
 * and store a fixture of the new version with `npm run journal-fixture`.
 */
export const MIGRATIONS: readonly string[] = [
  `
  PRAGMA application_id = ${APPLICATION_ID};

  CREATE TABLE preferences (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

  CREATE TABLE chats (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    seq INTEGER NOT NULL DEFAULT 0,
    -- Something was running or waiting when the chat was last written, so a restart must settle it.
    is_live INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT 'kept' CHECK (state IN ('kept', 'deleted', 'erased'))
  ) STRICT;

  -- All of a chat that changes: its summary, its head as of chats.seq, and each field of its view.
  CREATE TABLE fields (
    name TEXT NOT NULL,
    chat INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (chat, name)
  ) STRICT;

  CREATE TABLE turns (
    key INTEGER PRIMARY KEY,
    chat INTEGER NOT NULL,
    id TEXT NOT NULL,
    parent_id TEXT,
    -- Characters of its events, by which pages are measured.
    size INTEGER NOT NULL DEFAULT 0,
    UNIQUE (chat, id)
  ) STRICT;
  CREATE INDEX turns_in_order ON turns (chat, key);

  -- Rows are only ever appended to this table and the next. erasure.ts depends on that.
  CREATE TABLE events (
    chat INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    turn INTEGER,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_turn ON events (chat, turn);

  -- Tool output that is too large to travel with its event: the text, or the agent's file that holds it.
  CREATE TABLE bodies (
    chat INTEGER NOT NULL,
    tool_call_id TEXT NOT NULL,
    text TEXT,
    path TEXT
  ) STRICT;
  CREATE INDEX bodies_by_call ON bodies (chat, tool_call_id);
  `,
  `
  -- It is not on the way from the chat's first turn to its last, after a rewind.
  ALTER TABLE turns ADD COLUMN is_abandoned INTEGER NOT NULL DEFAULT 0;

  -- A run of imported events, compressed. Its row in events has empty json. Only ever appended to.
  CREATE TABLE packs (chat INTEGER NOT NULL, seq INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
  CREATE INDEX packs_by_event ON packs (chat, seq);

  -- Which chat an agent's session is. A row outlives its chat, so that a deleted one is not imported again.
  CREATE TABLE sources (
    session_id TEXT PRIMARY KEY,
    chat_id TEXT NOT NULL,
    -- Parley began the session, and may write to it.
    is_own INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  INSERT OR IGNORE INTO sources
    SELECT json ->> '$.info.agentSessionID', id, 1 FROM events JOIN chats ON chat = key
    WHERE json LIKE '{"type":"sessionInit"%';

  -- The size and time of each transcript when it was last read to its end.
  CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) STRICT, WITHOUT ROWID;

  -- The rows of transcripts that a chat already has, and the turn of each.
  CREATE TABLE saved_rows (
    chat INTEGER NOT NULL,
    id TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    PRIMARY KEY (chat, id)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  -- What each checkpoint holds and who changed it. A row with no turn is a restore. Only ever appended to.
  CREATE TABLE checkpoints (chat INTEGER NOT NULL, turn INTEGER, json TEXT NOT NULL) STRICT;
  CREATE INDEX checkpoints_by_turn ON checkpoints (chat, turn);
  `,
  `
  -- Which chats need each file in the attachments folder. The turn is empty for a draft or a queue.
  CREATE TABLE attachments (
    id TEXT NOT NULL,
    chat INTEGER NOT NULL,
    turn_id TEXT NOT NULL,
    PRIMARY KEY (id, chat, turn_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX attachments_by_chat ON attachments (chat);
  CREATE INDEX attachments_unsent ON attachments (id) WHERE turn_id = '';
  `,
];
