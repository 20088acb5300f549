import type { TurnID } from '@parley/agent-chat';
import {
  countMatches,
  inReadingOrder,
  passageKey,
  PassageReader,
  patternOf,
  type Passage,
} from '@parley/agent-chat';
import type { Payload } from '../../preload/contract.ts';
import type { FindResult } from '../../preload/found.ts';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';

type TurnPassages = { readonly size: number; readonly passages: readonly Passage[] };

/** Finds in one chat, loaded or not, and up to its latest word. It keeps that chat's text for the next key. */
export class Finder {
  readonly #journal: Database;
  #chatID = '';
  #turns = new Map<TurnID, TurnPassages>();
  #counted = { query: '', counts: new WeakMap<TurnPassages, number[]>() };

  constructor(journal: Database) {
    this.#journal = journal;
  }

  find({ chatID, query, target }: Payload<'find'>): FindResult {
    this.#load(chatID);
    if (query !== this.#counted.query) this.#counted = { query, counts: new WeakMap() };
    const pattern = patternOf(query);
    const matched: { turnID: TurnID; passage: Passage; first: number }[] = [];
    let total = 0;
    let wanted = 'index' in target ? target.index : -1;

    for (const [turnID, turn] of this.#turns) {
      const counts =
        this.#counted.counts.get(turn) ?? turn.passages.map(({ text }) => countMatches(text, pattern));
      this.#counted.counts.set(turn, counts);
      const isNear = 'turnID' in target && target.turnID === turnID;
      if (isNear) wanted = total;
      for (const [position, passage] of turn.passages.entries()) {
        if (!counts[position]) continue;
        if (isNear && target.passageKey === passageKey(passage))
          wanted = total + countMatches(passage.text.slice(0, target.offset), pattern);
        matched.push({ turnID, passage, first: total });
        total += counts[position];
      }
    }

    const index =
      'index' in target || wanted < 0 ? ((wanted % total) + total) % total : Math.min(wanted, total - 1);
    const found = matched.findLast(({ first }) => first <= index);
    if (!found) return { total: 0, index: 0, match: null };
    const { text: _text, order: _order, at: _at, ...place } = found.passage;
    return { total, index, match: { ...place, turnID: found.turnID, nth: index - found.first } };
  }

  #load(chatID: string): void {
    const chat = new ChatReader(this.#journal, chatID);
    const known = chatID === this.#chatID ? this.#turns : undefined;
    this.#chatID = chatID;
    this.#turns = new Map(
      chat.turns().map((turn) => {
        const kept = known?.get(turn.id);
        if (kept?.size === turn.size) return [turn.id, kept];
        const reader = new PassageReader((id) => chat.wholeOutput(id));
        const passages: Passage[] = [];
        for (const event of chat.events(turn)) passages.push(...reader.read(event));
        return [
          turn.id,
          { size: turn.size, passages: [...passages, ...reader.unfinished].sort(inReadingOrder) },
        ];
      }),
    );
  }
}
