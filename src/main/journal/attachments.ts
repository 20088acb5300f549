// Each attachment is one file, named by its id. In the database its content would be written twice, through the log.

import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type AgentInput, AttachmentID } from '@parley/agent-chat';
import type { Database } from './database.ts';
import { explain } from './errors.ts';
import type { AttachmentUse } from './references.ts';

const pathOf = (database: Database, id: string): string =>
  join(dirname(database.path), 'attachments', AttachmentID.parse(id));

/** Call it before the transaction that refers to them, so that a crash leaves no file without a row. */
export function keepAttachments(database: Database, chat: number, uses: readonly AttachmentUse[]): void {
  for (const { id, content } of uses) {
    database.run("INSERT OR IGNORE INTO attachments VALUES (?, ?, '')", id, chat);
    const path = pathOf(database, id);
    // A file of another size was cut short.
    if (!content || statSync(path, { throwIfNoEntry: false })?.size === content.length) continue;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    } catch (error) {
      throw explain(error, path);
    }
  }
}

export function noteSentAttachments(database: Database, chat: number, uses: readonly AttachmentUse[]): void {
  for (const { id, turnID } of uses)
    if (turnID) database.run('INSERT OR IGNORE INTO attachments VALUES (?, ?, ?)', id, chat, turnID);
}

/** Null if its file has been removed by hand. */
export function readAttachment(database: Database, id: string): Buffer | null {
  const path = pathOf(database, id);
  return statSync(path, { throwIfNoEntry: false }) ? readFileSync(path) : null;
}

/** Null if the content is missing. */
export function withContent(database: Database, part: AgentInput): AgentInput | null {
  if (!part.stored) return part;
  const content = readAttachment(database, part.stored.id);
  if (content?.length !== part.stored.bytes) return null;
  return part.type === 'text'
    ? { ...part, text: content.toString() }
    : { ...part, data: content.toString('base64') };
}

export const releaseAttachmentsOfChat = (database: Database, chat: number): void =>
  release(database, 'chat = ?', chat);

/** Those that have left a draft or a queue. */
export const releaseUnusedAttachments = (database: Database): void =>
  release(
    database,
    `turn_id = '' AND NOT EXISTS (
       SELECT 1 FROM fields WHERE chat = attachments.chat AND name IN ('head', 'attachments') AND instr(json, attachments.id))`,
  );

/** A file goes just before its last row. */
function release(database: Database, condition: string, ...values: number[]): void {
  const rows = database.all<{ id: string; is_last: number }>(
    `SELECT id, count(*) = (SELECT count(*) FROM attachments AS every WHERE every.id = attachments.id) AS is_last
     FROM attachments WHERE ${condition} GROUP BY id`,
    ...values,
  );
  for (const { id, is_last } of rows) if (is_last) rmSync(pathOf(database, id), { force: true });
  if (rows.length > 0) database.run(`DELETE FROM attachments WHERE ${condition}`, ...values);
}
