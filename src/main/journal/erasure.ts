// `secure_delete` alone is not enough. When a delete makes SQLite rebalance its pages, it leaves
// copies of the neighbouring rows in their unused space, where a later delete does not find them.
import { releaseAttachmentsOfChat } from './attachments.ts';
import type { Database } from './database.ts';

/** Space is taken back once erased chats fill this much of the file. */
const RECLAIM_FRACTION = 0.25;

const ERASED = "chat IN (SELECT key FROM chats WHERE state = 'erased')";
const blanked = (column: string): string =>
  `${column} = iif(${column} <> '', printf('%.*c', octet_length(${column}), ' '), ${column})`;

/** Leaves none of a chat's text in the database or its write-ahead log, at a cost that follows the chat's size. */
export function eraseChat(database: Database, chat: number): void {
  releaseAttachmentsOfChat(database, chat);
  database.transaction(() => {
    // Appended rows have never moved, and an update of the same length moves nothing either.
    database.run(`UPDATE events SET ${blanked('json')} WHERE chat = ?`, chat);
    database.run(`UPDATE checkpoints SET ${blanked('json')} WHERE chat = ?`, chat);
    database.run(`UPDATE bodies SET ${blanked('text')}, ${blanked('path')} WHERE chat = ?`, chat);

    database.run('UPDATE packs SET data = zeroblob(length(data)) WHERE chat = ?', chat);
    database.run('DELETE FROM saved_rows WHERE chat = ?', chat);

    // These rows do move, but are few. Emptying the table zeroes every page that it had.
    const kept = database.all<{ name: string; chat: number; json: string }>(
      'SELECT name, chat, json FROM fields WHERE chat <> ?',
      chat,
    );
    database.run('DELETE FROM fields');
    for (const row of kept) database.run('INSERT INTO fields VALUES (?, ?, ?)', row.name, row.chat, row.json);
    database.run("UPDATE chats SET state = 'erased' WHERE key = ?", chat);
  });
  database.emptyLog();
}

/** Leaves no earlier value of a preference in the database or its write-ahead log. */
export function replacePreference(database: Database, name: string, json: string): void {
  database.transaction(() => {
    const others = database.all<{ name: string; json: string }>(
      'SELECT name, json FROM preferences WHERE name <> ?',
      name,
    );
    // Emptying the table zeroes every page that it had.
    database.run('DELETE FROM preferences');
    for (const row of [...others, { name, json }])
      database.run('INSERT INTO preferences VALUES (?, ?)', row.name, row.json);
  });
  database.emptyLog();
}

/** Rewrites the whole file, so it is for when nobody is waiting. If it is cut short, the next call does it again. */
export function reclaimSpace(database: Database): void {
  const [sizes] = database.all<{ erased: number; whole: number }>(
    `SELECT total(size) FILTER (WHERE ${ERASED}) AS erased, total(size) AS whole FROM turns`,
  );
  if (!sizes || sizes.erased <= sizes.whole * RECLAIM_FRACTION) return;
  for (const table of ['events', 'packs', 'bodies', 'checkpoints'])
    database.exec(`DELETE FROM ${table} WHERE ${ERASED}`);
  database.exec('VACUUM');
  database.transaction(() =>
    database.exec(`DELETE FROM turns WHERE ${ERASED}; DELETE FROM chats WHERE state = 'erased'`),
  );
}
