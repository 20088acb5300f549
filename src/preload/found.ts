// What Find, Search and the outline answer with.

import type { SessionID, TurnID } from '@parley/agent-chat';
import { PASSAGE_KINDS, type PassagePlace } from '@parley/agent-chat';

export const HIT_KINDS = ['title', ...PASSAGE_KINDS] as const;
export type HitKind = (typeof HIT_KINDS)[number];

interface Place extends PassagePlace {
  readonly turnID: TurnID;
}

export interface Match extends Place {
  /** Which of the query's patterns gives its passage's matches. */
  readonly pattern: number;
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
  /** Null for the chat's title. */
  readonly place: Place | null;
  readonly at: number;
  readonly snippet: string;
}

/** The last document that a search has read. */
export interface SearchCursor {
  readonly rank: number;
  readonly updatedAt: number;
  readonly chatID: string;
  readonly key: number;
}

export interface SearchPage {
  readonly hits: readonly SearchHit[];
  /** Where to go on from. Null at the end. */
  readonly cursor: SearchCursor | null;
}

export interface SearchAnswer extends SearchPage {
  readonly isIndexBehind: boolean;
}

export interface OutlineEntry {
  readonly turnID: TurnID;
  readonly text: string;
}
