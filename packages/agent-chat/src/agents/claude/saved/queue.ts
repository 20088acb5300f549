import type { AgentInput } from '../../../model/index.ts';
import { checksum } from '../../common/saved-parts.ts';
import type { TranscriptHost } from '../../saved-transcripts.ts';
import type { RowOf } from './row.ts';
import type { SavedTurns } from './saved-turns.ts';
import type { QueuedWords, ReaderState } from './state.ts';
import { textOfInput, userWordsOf } from './user-words.ts';

const NEVER_SENT = 'This message was queued, but never sent to the agent.';
/** Far more than anyone queues by hand. Past it, the oldest is settled. */
const MAX_ENTRIES = 100;
/** What the CLI queues for itself is wrapped in a tag. */
const FROM_THE_CLI = /^\s*<([a-z][\w-]*)[\s>][^]*<\/\1>\s*$/;

const isAwaited = ({ place, isOverdue }: QueuedWords): boolean => place === 'nextTurn' && !isOverdue;

const plain = (input: readonly AgentInput[]): string => textOfInput(input).replace(/\s+/g, ' ').trim();

const timeOf = ({ timestamp = '' }: RowOf<'queue-operation'>): number => Date.parse(timestamp) || 0;

function inputOf({ content = '' }: RowOf<'queue-operation'>): readonly AgentInput[] {
  const words = userWordsOf(content);
  if (words.type === 'command') return words.input;
  return words.type === 'prompt' && !FROM_THE_CLI.test(textOfInput(words.input)) ? words.input : [];
}

/**
 * Messages that were typed during a turn. Most get a row of their own once the agent reads them. This shows the rest,
 * which some versions save only here. The CLI's notes of its queue have no ids, so they are matched by order and text.
 */
export class SavedQueue {
  readonly #state: ReaderState;
  readonly #host: TranscriptHost;
  readonly #turns: SavedTurns;

  constructor(state: ReaderState, host: TranscriptHost, turns: SavedTurns) {
    this.#state = state;
    this.#host = host;
    this.#turns = turns;
  }

  get owesWords(): boolean {
    return this.#owed.length > 0;
  }

  changed(row: RowOf<'queue-operation'>): void {
    const input = inputOf(row);
    if (row.operation === 'enqueue') return this.#add(row, input);
    const waiting = this.#entries.filter(({ place }) => place === 'waiting');
    if (row.operation === 'popAll') for (const entry of waiting) entry.place = 'takenBack';
    const entry =
      row.content === undefined ? waiting[0] : waiting.find((each) => plain(each.input) === plain(input));
    if (entry) entry.movedAt = timeOf(row);
    if (entry && row.operation === 'dequeue') entry.place = 'nextTurn';
    if (entry && row.operation === 'remove') entry.place = 'thisTurn';
  }

  /** Call it before showing the words of a row. */
  delivered(input: readonly AgentInput[], opensTurn: boolean): void {
    if (this.#entries.length === 0) return;
    const text = plain(input);
    const same = this.#owed.find((entry) => plain(entry.input) === text);
    // The CLI joins the messages that it sends together, and the user may have added to one that they took back.
    const within = this.#owed.filter(
      (entry) => entry !== same && entry.place !== 'waiting' && text.includes(plain(entry.input)),
    );
    // It also expands some, such as pasted text.
    const expanded = opensTurn ? this.#owed.filter(isAwaited).slice(0, 1) : [];
    const matched = same ? [same] : within.length > 0 ? within : expanded;
    for (const entry of matched) entry.shownBy = 'row';
    if (!opensTurn) return;
    // A prompt that did not come through the queue shows that the queue has gone, with its process.
    this.#settle(
      (entry) =>
        entry.movedAt <= this.#state.at &&
        (entry.place === 'waiting' ? matched.length === 0 : !isAwaited(entry)),
    );
  }

  /** Whether a row comes after the reply that had these words shown. */
  hasShown(input: readonly AgentInput[]): boolean {
    const text = plain(input);
    if (this.#owed.some((entry) => plain(entry.input) === text)) return false;
    const entry = this.#entries.find((each) => each.shownBy === 'queue' && plain(each.input) === text);
    if (entry) entry.shownBy = 'row';
    return entry !== undefined;
  }

  /** The agent has read all that has left the queue for it. */
  beforeReply(): void {
    for (const entry of this.#owed) {
      if (entry.movedAt > this.#state.at) continue;
      if (entry.place === 'nextTurn') entry.isOverdue = true;
      if (entry.place !== 'thisTurn') continue;
      entry.shownBy = 'queue';
      this.#turns.steer(entry.id, entry.input);
    }
  }

  close(): void {
    this.#settle(() => true);
  }

  forget(): void {
    this.#state.queue = [];
  }

  get #entries(): QueuedWords[] {
    return (this.#state.queue ??= []);
  }

  get #owed(): QueuedWords[] {
    return this.#entries.filter(({ input, shownBy }) => input.length > 0 && !shownBy);
  }

  #add(row: RowOf<'queue-operation'>, input: readonly AgentInput[]): void {
    const text = plain(input);
    const id = `queued ${this.#state.lastRowID} ${timeOf(row)} ${checksum(text)}`;
    if (text !== '') {
      if (this.#host.turnOfRow(id) !== undefined) return;
      this.#host.noteRow(id, this.#state.lastTurnID);
    }
    for (const entry of this.#owed)
      if (entry.place === 'takenBack' && text.includes(plain(entry.input))) entry.shownBy = 'row';
    this.#entries.push({ id, input, place: 'waiting', movedAt: timeOf(row), shownBy: null });
    if (this.#entries.length > MAX_ENTRIES) this.#settle((_, index) => index === 0);
  }

  #settle(isDue: (entry: QueuedWords, index: number) => boolean): void {
    const due = this.#entries.filter(isDue);
    for (const { id, input, place } of this.#owed.filter((entry) => due.includes(entry))) {
      this.#turns.aside(id, input);
      if (place === 'waiting' || place === 'takenBack')
        this.#turns.notice({ level: 'info', text: NEVER_SENT });
    }
    // One that has had its row is not waited for again.
    this.#state.queue = this.#entries.filter(
      (entry) => !due.includes(entry) && !(entry.place === 'nextTurn' && !this.#owed.includes(entry)),
    );
  }
}
