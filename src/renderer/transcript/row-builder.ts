import type { AgentMessage, ChatContent, ContentSegment, Turn } from '@parley/agent-chat';
import { List } from 'immutable';
import { shallow } from 'zustand/vanilla/shallow';
import { MarkdownStream } from '../markdown/markdown-stream.ts';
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

const START: Checkpoint = { rows: List(), turn: 0, entry: 0, segment: 0 };

/** Derives rows from a chat, going over only what comes after the last thing that has finished. */
export class RowBuilder {
  #content: ChatContent | null = null;
  #rows: List<Row> = List();
  #checkpoint = START;
  #streams = new Map<string, MarkdownStream>();
  /** During a rebuild, the streams not yet met again. What remains here is dropped. */
  #spareStreams = new Map<string, MarkdownStream>();

  /** Returns the same list, and the same rows, wherever nothing has changed. */
  update(content: ChatContent): List<Row> {
    const before = this.#content;
    if (before?.turns === content.turns && before.transcript === content.transcript) return this.#rows;
    this.#content = content;
    if (before?.revision !== content.revision)
      [this.#checkpoint, this.#spareStreams, this.#streams] = [START, this.#streams, new Map()];

    const from = Math.max(0, this.#checkpoint.rows.size - 1);
    const rows = this.#build(content);
    this.#spareStreams.clear();
    let isChanged = rows.size !== this.#rows.size;
    for (let index = rows.size - 1; index >= from && !isChanged; index--)
      isChanged = rows.get(index) !== this.#rows.get(index);
    return isChanged ? (this.#rows = rows) : this.#rows;
  }

  #build(content: ChatContent): List<Row> {
    let { rows, turn: turnIndex, entry: entryIndex, segment: position } = this.#checkpoint;
    let isSettled = true;
    const add = (row: Row): void => void (rows = this.#append(rows, row));
    const pass = (): void => {
      if (isSettled) this.#checkpoint = { rows, turn: turnIndex, entry: entryIndex, segment: position };
    };

    for (let turn; (turn = content.turns.at(turnIndex)); turnIndex++, entryIndex = 0) {
      for (let entry; (entry = turn.entries.get(entryIndex)); entryIndex++, position = 0, pass()) {
        const place = { key: `${turn.id}/${entryIndex}`, turnID: turn.id };
        const message = entry.type === 'message' ? content.transcript.get(entry.messageID) : undefined;
        if (entry.type !== 'message') add({ ...place, ...entry });
        else if (message?.role === 'user') add({ ...place, type: 'prompt', message });
        else if (message) {
          for (let segment; (segment = message.content[position]); position++, pass()) {
            const isGrowing = message.isStreaming && message.content.slice(position).every(isProse);
            if (isGrowing) isSettled = false;
            this.#rowsOf(content, { turn, message, segment, position, isGrowing }).forEach(add);
          }
          if (message.isStreaming) isSettled = false;
        }
      }
    }
    return rows;
  }

  #rowsOf(
    content: ChatContent,
    place: {
      turn: Turn;
      message: AgentMessage;
      segment: ContentSegment;
      position: number;
      isGrowing: boolean;
    },
  ): Row[] {
    const { turn, message, segment, position, isGrowing } = place;
    const [key, turnID, messageID] = [`${message.id}/${position}`, turn.id, message.id];
    switch (segment.type) {
      case 'text': {
        if (isProse(message.content[position - 1])) return [];
        const { text, citations } = passageAt(message.content, position);
        const stream = this.#streams.get(key) ?? this.#spareStreams.get(key) ?? new MarkdownStream();
        this.#streams.set(key, stream);
        const end = isGrowing ? 'streaming' : 'finished';
        const sources = citations.map((citation, index): Row => ({
          type: 'citation',
          key: `${key}/source${index}`,
          turnID,
          citation,
          number: index + 1,
        }));
        const pieces = stream.update(text, !isGrowing).map((piece, index, all): Row => ({
          type: 'markdown',
          key: `${key}/${index}`,
          turnID,
          messageID,
          piece,
          end: index === all.length - 1 ? end : null,
        }));
        return sources.length > 0 ? [...pieces, ...sources] : pieces;
      }
      case 'thinking':
        return [{ type: 'thinking', key, turnID, messageID, position }];
      case 'toolCall': {
        const kind = content.toolCalls.get(segment.toolCallID)?.kind;
        return [
          {
            type: 'tools',
            key,
            turnID,
            ids: [segment.toolCallID],
            isFoldable: kind === 'read' || kind === 'search',
          },
        ];
      }
      case 'citation':
      case 'attachment':
        return [];
    }
  }

  #append(rows: List<Row>, row: Row): List<Row> {
    const last = rows.last();
    if (
      row.type === 'tools' &&
      row.isFoldable &&
      last?.type === 'tools' &&
      last.isFoldable &&
      last.ids.length < MAX_FOLDED_CALLS
    ) {
      return rows.set(-1, { ...last, ids: [...last.ids, ...row.ids] });
    }
    const known = this.#rows.get(rows.size);
    return rows.push(known && shallow(known, row) ? known : row);
  }
}
