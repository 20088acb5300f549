import type { TurnID } from '@parley/agent-chat';
import {
  bestPattern,
  countMatches,
  fold,
  hasEveryTerm,
  inReadingOrder,
  passageKey,
  PassageReader,
  parseQuery,
  type Passage,
  type Query,
} from '@parley/agent-chat';
import type { Payload } from '../../preload/contract.ts';
import type { FindResult } from '../../preload/found.ts';
import type { Database } from '../journal/database.ts';
import { ChatReader } from '../journal/reader.ts';

/** Their text is folded. */
type TurnPassages = { readonly size: number; readonly passages: readonly Passage[] };
type Matched = { readonly passage: Passage; readonly pattern: number; readonly count: number };

const matchesIn = (passages: readonly Passage[], query: Query): Matched[] =>
  passages.flatMap((passage) => {
    const pattern = hasEveryTerm(passage.text, query) && bestPattern(passage.text, query);
    if (!pattern) return [];
    return { passage, pattern: query.patterns.indexOf(pattern), count: countMatches(passage.text, pattern) };
  });

/** Finds in one chat, loaded or not, and up to its latest word. It keeps that chat's text for the next key. */
export class Finder {
  readonly #journal: Database;
  #chatID = '';
  #turns = new Map<TurnID, TurnPassages>();
  #last = { query: '', matches: new WeakMap<TurnPassages, Matched[]>() };

  constructor(journal: Database) {
    this.#journal = journal;
  }

  find({ chatID, query, target }: Payload<'find'>): FindResult {
    this.#load(chatID);
    if (query !== this.#last.query) this.#last = { query, matches: new WeakMap() };
    const parsed = parseQuery(query);
    const matched: (Matched & { turnID: TurnID; first: number })[] = [];
    let total = 0;
    let wanted = 'index' in target ? target.index : -1;

    for (const [turnID, turn] of this.#turns) {
      const matches = this.#last.matches.get(turn) ?? matchesIn(turn.passages, parsed);
      this.#last.matches.set(turn, matches);
      const isNear = 'turnID' in target && target.turnID === turnID;
      if (isNear) wanted = total;
      for (const match of matches) {
        if (isNear && target.passageKey === passageKey(match.passage)) wanted = total;
        matched.push({ ...match, turnID, first: total });
        total += match.count;
      }
    }

    const index =
      'index' in target || wanted < 0 ? ((wanted % total) + total) % total : Math.min(wanted, total - 1);
    const found = matched.findLast(({ first }) => first <= index);
    if (!found) return { total: 0, index: 0, match: null };
    const { text: _text, order: _order, at: _at, ...place } = found.passage;
    return {
      total,
      index,
      match: { ...place, turnID: found.turnID, pattern: found.pattern, nth: index - found.first },
    };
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
          {
            size: turn.size,
            passages: [...passages, ...reader.unfinished]
              .map((passage) => ({ ...passage, text: fold(passage.text) }))
              .sort(inReadingOrder),
          },
        ];
      }),
    );
  }
}
