// The index's tokens. Each is a rank and a gram: four characters of folded text where they are letters, and otherwise three.
// With trigrams alone, a search for common words reads ten times as many documents. With four everywhere, indexing is slow.

import { formsOf, type Term } from '@parley/agent-chat';

const SPACE = 32;
/** More than this many of a term's grams cost more to look up than they save. */
const MAX_GRAMS = 12;

/** FTS5's ascii tokenizer splits at punctuation, so that is moved above ASCII. Then no token can be query syntax either. */
function symbolFor(code: number): number {
  const isSurrogate = code >= 0xd8_00 && code < 0xe0_00;
  if (isSurrogate) return code + 0x8_00;
  const isKept = code >= 128 || (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
  return isKept ? code : Math.max(SPACE, code) + 128;
}

const BLANK = symbolFor(SPACE);
const isBeyondLatin = (symbol: number): boolean => symbol >= 256;
const isLetter = (symbol: number): boolean => (symbol >= 97 && symbol <= 122) || isBeyondLatin(symbol);

const SEEN_BITS = 14;
/** The two halves of the last gram with each hash. It drops most repeats, which FTS5 would be slower to drop. */
const seen = new Int32Array(2 << SEEN_BITS);

function isRepeat(first: number, second: number): boolean {
  const hash = Math.imul(Math.imul(first, 0x9e_37_79_b1) ^ second, 0x85_eb_ca_6b);
  const slot = (hash >>> (32 - SEEN_BITS)) * 2;
  if (seen[slot] === first && seen[slot + 1] === second) return true;
  seen[slot] = first;
  seen[slot + 1] = second;
  return false;
}

const MAX_TOKEN_LENGTH = 6;
let buffer = new Uint16Array(0);

/** Each is followed by a space. */
function gramsOf(texts: readonly string[], rank: number): string {
  const most = texts.reduce((sum, { length }) => sum + length, 0) * MAX_TOKEN_LENGTH;
  const out = (buffer = buffer.length < most ? new Uint16Array(most) : buffer);
  let size = 0;
  seen.fill(0);
  for (const text of texts) {
    for (let at = 0, a = 0, b = 0, c = 0, d = 0; at < text.length; at++) {
      const symbol = symbolFor(text.charCodeAt(at));
      if (symbol === BLANK && d === BLANK) continue;
      a = b;
      b = c;
      c = d;
      d = symbol;
      // One gram across each space is enough for phrases. In other scripts, words of one or two letters must be found too.
      if (a === 0 || a === BLANK || (c === BLANK && !isBeyondLatin(a))) continue;
      const hasFour = isLetter(a) && (isLetter(b) || b === BLANK) && isLetter(c) && isLetter(d);
      if (isRepeat((a << 16) | b, (c << 16) | (hasFour ? d : 0))) continue;
      out[size++] = 48 + rank;
      out[size++] = a;
      out[size++] = b;
      out[size++] = c;
      if (hasFour) out[size++] = d;
      out[size++] = SPACE;
    }
  }
  return Buffer.from(out.buffer, 0, size * 2).toString('utf16le');
}

/** The padding lets a gram begin at the text's last letters. */
export const tokensOf = (folded: string, rank: number): string => gramsOf(formsOf(`${folded} ..`), rank);

/** Nearly every document has these, and their many grams take the longest to look up. */
const EVERYWHERE = new Set(['the', 'and', 'for']);

/** Stands for whatever follows a term. It counts as a letter, so it ends up in each gram that depends on that. */
const UNKNOWN = '\uf8ff';

/** An FTS5 query for the documents that could hold a term. Null if the term is too short or too common to look up. */
export function lookupOf({ parts }: Term, rank: number): string | null {
  const grams = gramsOf(
    parts.map((part) => part + UNKNOWN),
    rank,
  )
    .split(' ')
    .filter((gram) => gram !== '' && !gram.endsWith(UNKNOWN));
  const step = Math.ceil(grams.length / MAX_GRAMS);
  if (grams.length > 0) return grams.filter((_, index) => index % step === 0).join(' ');

  // What is left is the start of a gram. One or two Latin letters start too many.
  const start = parts
    .flatMap((part) =>
      String.fromCharCode(...part.split('').map((unit) => symbolFor(unit.charCodeAt(0)))).split(
        String.fromCharCode(BLANK),
      ),
    )
    .find((word) => (word.length >= 3 && !EVERYWHERE.has(word)) || isBeyondLatin(word.charCodeAt(0)));
  return start ? `${rank}${start.slice(0, 3)}*` : null;
}
