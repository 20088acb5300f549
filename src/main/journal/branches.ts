import type { Database } from './database.ts';

/** Into a chat that is still empty. Events keep their numbers, by which their packs are found. */
export function copyTurns(
  database: Database,
  from: number,
  to: number,
  firstTurn: number,
  lastTurn: number,
): void {
  database.run(
    'INSERT INTO turns (chat, id, parent_id, size) SELECT ?2, id, parent_id, size FROM turns WHERE chat = ?1 AND key BETWEEN ?3 AND ?4 AND NOT is_abandoned ORDER BY key',
    from,
    to,
    firstTurn,
    lastTurn,
  );
  database.run(
    `INSERT INTO events SELECT ?2, seq, copy.key, json FROM turns AS copy
     CROSS JOIN turns AS original ON original.chat = ?1 AND original.id = copy.id
     CROSS JOIN events ON events.chat = ?1 AND turn = original.key
     WHERE copy.chat = ?2 ORDER BY seq`,
    from,
    to,
  );
  database.run(
    "INSERT INTO packs SELECT ?2, seq, data FROM packs WHERE chat = ?1 AND seq IN (SELECT seq FROM events WHERE chat = ?2 AND json = '')",
    from,
    to,
  );
  database.run(
    'INSERT INTO bodies SELECT ?2, tool_call_id, text, path FROM bodies WHERE chat = ?1 ORDER BY rowid',
    from,
    to,
  );
  database.run(
    `INSERT INTO checkpoints SELECT ?2, copy.key, json FROM turns AS copy
     CROSS JOIN turns AS original ON original.chat = ?1 AND original.id = copy.id
     CROSS JOIN checkpoints ON checkpoints.chat = ?1 AND turn = original.key
     WHERE copy.chat = ?2 ORDER BY checkpoints.rowid`,
    from,
    to,
  );
  database.run(
    'INSERT INTO attachments SELECT id, ?2, turn_id FROM attachments WHERE chat = ?1 AND turn_id IN (SELECT id FROM turns WHERE chat = ?2)',
    from,
    to,
  );
  database.run('INSERT INTO saved_rows SELECT ?2, id, turn_id FROM saved_rows WHERE chat = ?1', from, to);
  database.run('UPDATE chats SET seq = (SELECT seq FROM chats WHERE key = ?1) WHERE key = ?2', from, to);
}
