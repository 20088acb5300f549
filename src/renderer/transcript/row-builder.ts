import type { ToolCallID, TurnID } from '@parley/agent-chat';
import type { AgentMessage, ChatContent, Turn } from '@parley/agent-chat';
import { List } from 'immutable';
import { MarkdownStream } from '../markdown/markdown-stream.ts';
import type { Piece } from '../markdown/pieces.ts';
import { isProse, passageAt } from './passage.ts';
import type { Row } from './row.ts';

/** A longer run becomes several lines, so that opening or updating one stays cheap. */
const MAX_FOLDED_CALLS = 40;

/** The rows of everything before a place in the chat. They will not change again. */
interface Checkpoint {
  readonly rows: List<Row>;
  readonly turn: number;
  readonly entry: number;
  readonly segment: number;
}

interface Place {
  readonly turn: Turn;
  readonly message: AgentMessage;
  readonly position: number;
  readonly isGrowing: boolean;
}

const START: Checkpoint = { rows: List(), turn: 0, entry: 0, segment: 0 };

const isSame = (a: Row, b: Row): boolean =>
  (Object.keys(b) as (keyof Row)[]).every((field) => a[field] === b[field]);

/** Counted from the last message, so that it holds when the start of a long turn is loaded. */
function keyOfEntry({ id, entries }: Turn, index: number): string {
  for (let back = 0; back <= index; back++) {
    const entry = entries.get(index - back);
    if (entry?.type === 'message') return `${entry.messageID}+${back}`;
  }
  return `${id}+${index}/start`;
}

function withCall(rows: List<Row>, turnID: TurnID, id: ToolCallID, isFoldable: boolean): List<Row> {
  const last = rows.last();
  if (isFoldable && last?.type === 'tools' && last.isFoldable && last.ids.length < MAX_FOLDED_CALLS)
    return rows.set(-1, { ...last, ids: [...last.ids, id] });
  return rows.push({ type: 'tools', key: id, turnID, ids: [id], isFoldable });
}

/** Derives rows from a chat, going over only what comes after the last thing that has finished. */
export class RowBuilder {
  #content: ChatContent | null = null;
  #rows: List<Row> = List();
  #checkpoint = START;
  /** The checkpoint that `#rows` was built from. */
  #base = START;
  #streams = new Map<string, MarkdownStream>();
  /** During a rebuild, the streams not yet met again. What remains here is dropped. */
  #spareStreams = new Map<string, MarkdownStream>();

  /** Returns the same list, and the same rows, wherever nothing has changed. */
  update(content: ChatContent): List<Row> {
    const before = this.#content;
    if (before?.turns === content.turns && before.transcript === content.transcript) return this.#rows;
    this.#content = content;
    if (before && this.#prepend(content, before)) return this.#rows;
    if (before?.revision !== content.revision)
      [this.#checkpoint, this.#spareStreams, this.#streams] = [START, this.#streams, new Map()];

    this.#base = this.#checkpoint;
    const rows = this.#build(content);
    this.#spareStreams.clear();
    let isChanged = rows.size !== this.#rows.size;
    for (let index = rows.size - 1; index >= Math.max(0, this.#base.rows.size - 1) && !isChanged; index--)
      isChanged = rows.get(index) !== this.#rows.get(index);
    return isChanged ? (this.#rows = rows) : this.#rows;
  }

  /** If all that happened is that an earlier page was loaded, builds only its rows. */
  #prepend(content: ChatContent, before: ChatContent): boolean {
    const turns = content.turns.size - before.turns.size;
    const [first, joined] = [before.turns.at(0), content.turns.at(turns)];
    if (turns < 0 || !first || first.id !== joined?.id || content.revision !== before.revision + 1)
      return false;
    const entries = joined.entries.size - first.entries.size;
    if (turns + entries === 0 || joined.entries.last() !== first.entries.last()) return false;

    // A run of reads may have begun on the earlier page.
    const run = this.#rows.takeWhile((row) => row.type === 'tools' && row.isFoldable);
    const checkpoint = this.#checkpoint;
    if (checkpoint.rows.size <= run.size) return false;
    this.#base = this.#checkpoint = START;
    let earlier = this.#build(content, { turn: turns, entry: entries });
    for (const row of run)
      for (const id of row.type === 'tools' ? row.ids : []) earlier = withCall(earlier, row.turnID, id, true);

    const ahead = (rows: List<Row>): List<Row> =>
      rows.skip(run.size).withMutations((list) => earlier.reverse().forEach((row) => list.unshift(row)));
    this.#rows = ahead(this.#rows);
    this.#checkpoint = {
      ...checkpoint,
      rows: ahead(checkpoint.rows),
      turn: checkpoint.turn + turns,
      entry: checkpoint.entry + (checkpoint.turn === 0 ? entries : 0),
    };
    return true;
  }

  #build(content: ChatContent, end?: Pick<Checkpoint, 'turn' | 'entry'>): List<Row> {
    let { rows, turn: turnIndex, entry: entryIndex, segment: position } = this.#checkpoint;
    let isSettled = true;
    const pass = (): void => {
      if (isSettled) this.#checkpoint = { rows, turn: turnIndex, entry: entryIndex, segment: position };
    };

    for (let turn; (turn = content.turns.at(turnIndex)); turnIndex++, entryIndex = 0) {
      for (let entry; (entry = turn.entries.get(entryIndex)); entryIndex++, position = 0, pass()) {
        if (turnIndex === end?.turn && entryIndex === end.entry) return rows;
        const message = entry.type === 'message' ? content.transcript.get(entry.messageID) : undefined;
        if (message && message.role !== 'user') {
          for (; position < message.content.length; position++, pass()) {
            const isGrowing = message.isStreaming && message.content.slice(position).every(isProse);
            if (isGrowing) isSettled = false;
            rows = this.#withSegment(rows, content, { turn, message, position, isGrowing });
          }
          if (message.isStreaming) isSettled = false;
          continue;
        }
        const place = { key: keyOfEntry(turn, entryIndex), turnID: turn.id };
        if (entry.type !== 'message') rows = this.#with(rows, { ...place, ...entry });
        else if (message) rows = this.#with(rows, { ...place, type: 'prompt', message });
      }
    }
    return rows;
  }

  #withSegment(rows: List<Row>, content: ChatContent, place: Place): List<Row> {
    const { turn, message, position } = place;
    const [segment, key, turnID] = [message.content[position], `${message.id}/${position}`, turn.id];
    if (segment?.type === 'thinking')
      return this.#with(rows, { type: 'thinking', key, turnID, messageID: message.id, position });
    if (segment?.type === 'text' && !isProse(message.content[position - 1]))
      return this.#withPassage(rows, key, place);
    if (segment?.type !== 'toolCall') return rows;

    const kind = content.toolCalls.get(segment.toolCallID)?.kind;
    return withCall(rows, turnID, segment.toolCallID, kind === 'read' || kind === 'search');
  }

  #withPassage(before: List<Row>, key: string, { turn, message, position, isGrowing }: Place): List<Row> {
    const { text, citations } = passageAt(message.content, position);
    const stream = this.#streams.get(key) ?? this.#spareStreams.get(key) ?? new MarkdownStream();
    this.#streams.set(key, stream);
    const pieces = stream.update(text, !isGrowing);

    const kept =
      isGrowing && before === this.#base.rows && this.#base !== START
        ? this.#keptPieces(pieces, before.size)
        : 0;
    let rows = kept > 0 ? this.#rows.take(before.size + kept) : before;
    for (let index = kept, piece; (piece = pieces[index]); index++) {
      const end = index < pieces.length - 1 ? null : isGrowing ? 'streaming' : 'finished';
      rows = this.#with(rows, {
        type: 'markdown',
        key: `${key}/${index}`,
        turnID: turn.id,
        messageID: message.id,
        piece,
        end,
      });
    }
    for (const [index, citation] of citations.entries()) {
      rows = this.#with(rows, {
        type: 'citation',
        key: `${key}/source${index}`,
        turnID: turn.id,
        citation,
        number: index + 1,
      });
    }
    return rows;
  }

  /** A growing text changes only at its end, so the last piece that already has its row stands for all before it. */
  #keptPieces(pieces: readonly Piece[], firstRow: number): number {
    const hasRow = (piece: Piece, index: number): boolean => {
      const row = this.#rows.get(firstRow + index);
      return row?.type === 'markdown' && row.piece === piece && row.end === null && index < pieces.length - 1;
    };
    return pieces.findLastIndex(hasRow) + 1;
  }

  #with(rows: List<Row>, row: Row): List<Row> {
    const known = this.#rows.get(rows.size);
    return rows.push(known && isSame(known, row) ? known : row);
  }
}
