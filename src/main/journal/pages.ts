import type { Database } from './database.ts';
import { EVENTS_JSON, opensReply } from './packs.ts';

/** A page ends with the turn that takes it past this many characters. Going back, it holds no more than this of one turn. */
export const PAGE_SIZE = 128 * 1024;

/** So few events before a cut are only a prompt, and come along. */
const FEW_EVENTS = 8;

export const END = Number.MAX_SAFE_INTEGER;

interface Page {
  /** Events as JSON, parted by commas. Turns replay alone, so they come turn by turn, which needs no sorting. */
  readonly json: string;
  readonly hasMore: boolean;
  /** The row that the page begins at, if that is inside a turn. */
  readonly cut: number | null;
}

/** Whole turns, from the given one on. */
export function pageFrom(database: Database, chat: number, firstTurn: number): Page {
  let [last, size, hasMore] = [firstTurn, 0, false];
  database.find<{ key: number; size: number }>(
    'SELECT key, size FROM turns WHERE chat = ? AND key >= ? AND NOT is_abandoned ORDER BY key',
    [chat, firstTurn],
    (turn) => {
      hasMore = size >= PAGE_SIZE;
      if (!hasMore) [last, size] = [turn.key, size + turn.size];
      return hasMore;
    },
  );
  const [page] = database.all<{ json: string | null }>(
    `SELECT group_concat(json) AS json FROM (
       SELECT ${EVENTS_JSON} AS json FROM events
       WHERE chat = ?1 AND turn IN (SELECT key FROM turns WHERE chat = ?1 AND key BETWEEN ?2 AND ?3 AND NOT is_abandoned)
       ORDER BY turn, rowid)`,
    chat,
    firstTurn,
    last,
  );
  return { json: page?.json ?? '', hasMore, cut: null };
}

/** What comes before a turn or, given a cut, before that row of it. */
export function pageBefore(
  database: Database,
  chat: number,
  turn: number,
  cut: number | null,
  room = PAGE_SIZE,
): Page {
  const parts: string[] = [];
  let [size, hasMore] = [0, false];
  let newCut: number | null = null;
  database.find<{ key: number }>(
    'SELECT key FROM turns WHERE chat = ? AND key < ? AND NOT is_abandoned ORDER BY key DESC',
    [chat, cut === null ? turn : turn + 1],
    ({ key }) => {
      if (size >= room) return (hasMore = true);
      const end = endOfTurn(database, chat, key, key === turn ? (cut ?? END) : END);
      parts.unshift(end.json);
      size += end.json.length;
      newCut = end.cut;
      return (hasMore = newCut !== null);
    },
  );
  return { json: parts.join(','), hasMore, cut: newCut };
}

function endOfTurn(database: Database, chat: number, turn: number, before: number): Omit<Page, 'hasMore'> {
  const select = `SELECT rowid AS row, ${EVENTS_JSON} AS json FROM events WHERE chat = ? AND turn = ?`;
  const events: string[] = [];
  let size = 0;
  let cut: number | null = null;
  database.find<{ row: number; json: string }>(
    `${select} AND rowid < ? ORDER BY rowid DESC`,
    [chat, turn, before],
    ({ row, json }) => {
      events.push(json);
      size += json.length;
      if (size >= PAGE_SIZE && opensReply(json)) cut = row;
      return cut !== null;
    },
  );
  if (cut === null) return { json: events.reverse().join(','), cut };
  const start = database.all<{ json: string }>(
    `${select} AND rowid < ? ORDER BY rowid LIMIT ${FEW_EVENTS}`,
    chat,
    turn,
    cut,
  );
  const isAll = start.length < FEW_EVENTS;
  const opening = (isAll ? start : start.slice(0, 1)).map(({ json }) => json);
  return { json: [...opening, ...events.reverse()].join(','), cut: isAll ? null : cut };
}

/** Leaves in sight only the turns that lead to `leafID`. */
export function followBranch(database: Database, chat: number, leafID: string | null): void {
  database.run(
    `WITH RECURSIVE branch (id) AS (
       SELECT ?2 UNION SELECT parent_id FROM branch JOIN turns ON chat = ?1 AND turns.id = branch.id)
     UPDATE turns SET is_abandoned = id NOT IN (SELECT id FROM branch WHERE id IS NOT NULL) WHERE chat = ?1`,
    chat,
    leafID,
  );
}

/** Gives turns other parents, and brings into sight what then leads to the last turn. */
export function relink(
  database: Database,
  chat: number,
  turns: readonly { id: string; parentID: string | null }[],
): void {
  for (const { id, parentID } of turns)
    database.run('UPDATE turns SET parent_id = ? WHERE chat = ? AND id = ?', parentID, chat, id);
  const [last] = database.all<{ id: string }>(
    'SELECT id FROM turns WHERE chat = ? AND NOT is_abandoned ORDER BY key DESC LIMIT 1',
    chat,
  );
  if (last) followBranch(database, chat, last.id);
}
