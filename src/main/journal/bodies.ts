import { realPathOf } from '../files/full-output.ts';
import type { Body } from './batch.ts';
import type { Database } from './database.ts';

/**
 * A stored path may have come from a tool's text, or may have become a link since. It is given out only if it leads to
 * SESSION/FOLDER/FILE, for a session that the chat's own agent ran.
 */
export function readBody(database: Database, chat: number, toolCallID: string): Body | undefined {
  const body = database
    .all<Body>('SELECT text, path FROM bodies WHERE chat = ? AND tool_call_id = ?', chat, toolCallID)
    .at(-1);
  if (!body?.path) return body;
  const path = realPathOf(body.path);
  const sessionID = path?.split('/').at(-3);
  return { text: body.text, path: sessionID && ranSession(database, chat, sessionID) ? path : null };
}

/** The second query finds the sessions that a fork took over. Imported events are packed, so none of them counts. */
function ranSession(database: Database, chat: number, sessionID: string): boolean {
  return [
    'SELECT 1 FROM sources JOIN chats ON id = chat_id WHERE key = ? AND session_id = ? AND is_own',
    `SELECT 1 FROM events WHERE chat = ? AND json LIKE '{"type":"sessionInit"%' AND json ->> '$.info.agentSessionID' = ? LIMIT 1`,
  ].some((query) => database.all(query, chat, sessionID).length > 0);
}
