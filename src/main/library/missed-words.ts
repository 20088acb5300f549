// Gives a chat what an earlier version of its reader missed. Nothing that the chat has is changed.

import { type AgentStreamEvent, MessageID, TurnID } from '@parley/agent-chat';
import type { TranscriptHost } from '@parley/agent-chat/agents';
import type { Rows } from '../journal/batch.ts';
import type { ChatReader, StoredTurn } from '../journal/reader.ts';

const MISSED = 'An earlier version of Parley did not import what follows. It belongs earlier in this turn.';
/** Ids can differ between versions, so a message is known by how it begins. */
const COMPARED_LENGTH = 200;

interface Said {
  readonly id: string;
  readonly opening: string;
  readonly events: AgentStreamEvent[];
}

/** Collects a turn's prompts, and what their commands printed. */
function collect(said: Said[], event: AgentStreamEvent): void {
  const last = said.at(-1);
  if (event.type === 'userMessage') {
    const text = event.input.findLast((part) => part.type === 'text')?.text ?? '';
    said.push({ id: event.id, opening: text.slice(0, COMPARED_LENGTH), events: [event] });
  } else if (event.type === 'messageStarted' && event.role === 'system') {
    said.push({ id: event.id, opening: '', events: [event] });
  } else if (event.type === 'textDelta' && event.messageID === last?.id) {
    said.splice(-1, 1, {
      ...last,
      opening: event.text.slice(0, COMPARED_LENGTH),
      events: [...last.events, event],
    });
  } else if (
    event.type === 'messageCompleted'
      ? event.id === last?.id
      : event.type === 'notice' && event.notice.level === 'info'
  ) {
    last?.events.push(event);
  }
}

/** A host for reading a transcript afresh, which compares the result with the chat. */
export class MissedWords implements Pick<TranscriptHost, 'emit' | 'hasTurn' | 'turnOfRow' | 'noteRow'> {
  readonly #chat: ChatReader;
  readonly #rows = new Map<string, string>();
  readonly #turns = new Map<string, { parentID: string | null; said: Said[] }>();
  #lastTurnID: string | null = null;

  constructor(chat: ChatReader) {
    this.#chat = chat;
  }

  emit(event: AgentStreamEvent): void {
    if (event.type === 'rewound') this.#lastTurnID = event.toTurnID;
    if (event.type === 'turnStarted' && event.turnID) {
      this.#turns.set(event.turnID, { parentID: this.#lastTurnID, said: [] });
      this.#lastTurnID = event.turnID;
    }
    const turn = this.#turns.get(event.turnID ?? '');
    if (turn) collect(turn.said, event);
  }

  hasTurn(id: string): boolean {
    return this.#turns.has(id) || this.#chat.turnState(id) !== undefined;
  }

  turnOfRow(id: string): string | undefined {
    return this.#rows.get(id);
  }

  noteRow(id: string, turnID: string): void {
    this.#rows.set(id, turnID);
  }

  /** The transcript of a session that Parley began may hold turns that belong to another chat, and lacks Parley's own. */
  compare(isOwn: boolean): {
    events: AgentStreamEvent[];
    rows: [string, string][];
    relinked: Rows['newTurns'];
  } {
    const stored = new Map<string, StoredTurn>(this.#chat.turns('all').map((turn) => [turn.id, turn]));
    const events: AgentStreamEvent[] = [];
    const rows: [string, string][] = [];
    const relinked: Rows['newTurns'][number][] = [];
    let [home] = stored.keys();
    for (const [id, { parentID, said }] of this.#turns) {
      const turn = stored.get(id);
      if (!turn && isOwn) continue;
      if (turn) home = id;
      if (turn && !isOwn && parentID && this.#chat.turnState(parentID) === 'abandoned')
        relinked.push({ id, parentID });
      if (!home || (turn && said.length === 1 && said[0]?.id === id)) continue;

      const known: Said[] = [];
      for (const event of turn ? this.#chat.events(turn) : []) collect(known, event);
      const missed = said.filter(({ opening }) => {
        const index = known.findIndex((each) => each.opening === opening);
        return index === -1 || !known.splice(index, 1);
      });
      const [turnID, at] = [TurnID.parse(home), missed[0]?.events[0]?.at];
      if (at !== undefined)
        events.push({ type: 'notice', at, turnID, notice: { level: 'info', text: MISSED } });
      for (const message of missed) {
        rows.push([message.id, turnID]);
        events.push(...message.events.map((event) => renamed({ ...event, turnID })));
      }
    }
    return { events, rows, relinked };
  }
}

/** The chat may have another message of the same row under that id. */
function renamed(event: AgentStreamEvent): AgentStreamEvent {
  if (event.type === 'textDelta')
    return { ...event, messageID: MessageID.parse(`${event.messageID}/missed`) };
  return event.type === 'userMessage' || event.type === 'messageStarted' || event.type === 'messageCompleted'
    ? { ...event, id: MessageID.parse(`${event.id}/missed`) }
    : event;
}
