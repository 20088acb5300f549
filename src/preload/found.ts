// What Find, Search and the outline answer with.

import type { SessionID, TurnID } from '@parley/agent-chat';
import type { PassagePlace } from '@parley/agent-chat';

interface Place extends PassagePlace {
  readonly turnID: TurnID;
}

export interface Match extends Place {
  /** Which of its passage's matches it is. */
  readonly nth: number;
}

export interface FindResult {
  readonly total: number;
  readonly index: number;
  readonly match: Match | null;
}

export interface SearchHit {
  /** A passage is one hit, however many matches it has. */
  readonly key: string;
  readonly chatID: SessionID;
  readonly place: Place;
  readonly offset: number;
  readonly at: number;
  readonly snippet: readonly [before: string, match: string, after: string];
}

export interface SearchPage {
  readonly hits: readonly SearchHit[];
  /** Where to go on from. Null at the end. */
  readonly cursor: number | null;
}

export interface OutlineEntry {
  readonly turnID: TurnID;
  readonly text: string;
}
