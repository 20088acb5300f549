import type { AgentInput, AgentStreamEvent, TurnID } from '@parley/agent-chat';
import { readOutputFile } from '../files/full-output.ts';
import { withContent } from './attachments.ts';
import { readBody } from './bodies.ts';
import type { Database } from './database.ts';
import { EVENTS_JSON } from './packs.ts';

const ROWS_A_READ = 32;

export interface StoredTurn {
  readonly key: number;
  readonly id: TurnID;
  readonly size: number;
}

/** One chat, for a thread with a connection of its own. Each read is brief, so that none holds up the writer's log. */
export class ChatReader {
  readonly #database: Database;
  readonly #key: number;

  /** A chat that does not exist reads as empty. */
  constructor(database: Database, chatID: string | null) {
    this.#database = database;
    this.#key =
      database.all<{ key: number }>("SELECT key FROM chats WHERE id = ? AND state <> 'erased'", chatID)[0]
        ?.key ?? -1;
  }

  turns(which: 'shown' | 'all' = 'shown'): StoredTurn[] {
    return this.#database.all(
      'SELECT key, id, size FROM turns WHERE chat = ? AND is_abandoned <= ? ORDER BY key',
      this.#key,
      Number(which === 'all'),
    );
  }

  turnState(id: string): 'shown' | 'abandoned' | undefined {
    const [turn] = this.#database.all<{ is_abandoned: number }>(
      'SELECT is_abandoned FROM turns WHERE chat = ? AND id = ?',
      this.#key,
      id,
    );
    return turn && (turn.is_abandoned ? 'abandoned' : 'shown');
  }

  /** A prompt's texts come whole. Its images and PDFs stay references. */
  *events({ key }: StoredTurn): Generator<AgentStreamEvent> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows: { row: number; json: string }[] = this.#database.all(
        `SELECT rowid AS row, ${EVENTS_JSON} AS json FROM events WHERE chat = ? AND turn = ? AND rowid > ? ORDER BY rowid LIMIT ${ROWS_A_READ}`,
        this.#key,
        key,
        after,
      );
      for (const { json } of rows)
        for (const event of JSON.parse(`[${json}]`) as AgentStreamEvent[])
          yield event.type === 'userMessage'
            ? {
                ...event,
                input: event.input.map((part) => (part.type === 'text' ? this.wholePart(part) : part)),
              }
            : event;
      after = rows[ROWS_A_READ - 1]?.row;
    }
  }

  /** With its content in the place of the reference. If that is missing, with what the event has. */
  wholePart<Part extends AgentInput>(part: Part): Part {
    const { stored: _stored, ...whole } = withContent(this.#database, part) ?? part;
    return whole as Part;
  }

  /** Null if it was not kept, or the agent has deleted it. */
  wholeOutput(toolCallID: string): string | null {
    const body = readBody(this.#database, this.#key, toolCallID);
    return body?.text ?? (body?.path ? readOutputFile(body.path) : null);
  }

  turnOfRow(rowID: string): string | undefined {
    return this.#database.all<{ turn_id: string }>(
      'SELECT turn_id FROM saved_rows WHERE chat = ? AND id = ?',
      this.#key,
      rowID,
    )[0]?.turn_id;
  }

  field(name: string): unknown {
    const [row] = this.#database.all<{ json: string }>(
      'SELECT json FROM fields WHERE chat = ? AND name = ?',
      this.#key,
      name,
    );
    return row && JSON.parse(row.json);
  }
}
