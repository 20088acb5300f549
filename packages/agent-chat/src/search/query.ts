import { fold } from './fold.ts';
import { termOf, type Term } from './term.ts';

/** Longer than any identifier or path, and shorter than the overlap between pieces in the index. */
export const MAX_QUERY_LENGTH = 200;

/** Words on one line are near each other with up to this many characters between them. */
const NEAR = 80;

/** Emphasis or backticks around whole words, as when Markdown is pasted. Double underscores are more often code. */
const WRAPPED = /(?<=^|[\s"])(?=(.))(\*{1,3}|`|~~|_)(?! |\1)(.+?)(?<! |\1)\2(?=$|[\s"])/g;
/** A phrase, whose closing quote may not be typed yet, or a word. A quote inside a word is part of it. */
const TERM = /"([^"]*)(?:"(?= |$)|$)|\S+/g;
/** A comma or question mark that belongs to the sentence that was typed, not to its word. */
const PUNCTUATION = /(?<=^\p{L}{3,})[,?]$/u;

/** What Find and Search look for. A text matches when it has every term. */
export interface Query {
  /** Longest first. */
  readonly terms: readonly Term[];
  /**
   * What a text's matches are, best first: the terms in a row as typed, the longest term near all the others,
   * and the longest term anywhere. A text has only those of the first pattern that it matches.
   */
  readonly patterns: readonly RegExp[];
}

export function parseQuery(typed: string): Query {
  const text = fold(typed).replace(/\s+/g, ' ').replace(WRAPPED, '$3');
  const matches = [...text.matchAll(TERM)];
  const words = matches.map(([word, phrase]) => phrase?.trim() || word.trim());
  const required = words.map((word, index) =>
    words.length > 1 && matches[index]?.[1] === undefined ? word.replace(PUNCTUATION, '') : word,
  );
  const terms = [...new Set(required)].sort((a, b) => b.length - a.length).map(termOf);
  const [longest, ...others] = terms.map(({ pattern }) => pattern);
  if (!longest) return { terms, patterns: [] };
  if (words.length === 1) return { terms, patterns: [longest] };

  const nearby = others.map(
    ({ source }) => `(?=.{0,${NEAR}}${source}|(?<=${source}.{0,${NEAR}}${longest.source}))`,
  );
  return {
    terms,
    patterns: [termOf(words.join(' ')).pattern, new RegExp(longest.source + nearby.join(''), 'g'), longest],
  };
}
