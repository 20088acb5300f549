// A document of 8 KB has nearly every common trigram, so the index alone offers thousands for a phrase of common words.
// A Bloom filter of its longer runs turns most of those away without decompressing them.

import { spellingsOf } from '@parley/agent-chat';

const RUN_LENGTH = 6;
/** Three fit a page of the database. */
const MAX_BYTES = 1340;
const CHARACTERS_A_BYTE = 5;
const MAX_TESTS = 24;

/** Characters that match in another case get the same code. Beyond ASCII all do, but for the two that match an ASCII letter. */
function fold(code: number): number {
  if (code < 128) return code | 32;
  return code === 0x21_2a ? 0x6b : code === 0x1_7f ? 0x73 : 128;
}

function forEachRun(text: string, take: (hash: number) => void): void {
  // The last six codes, in two halves of three.
  for (let at = 0, earlier = 0, later = 0; at < text.length; at++) {
    earlier = ((earlier << 8) | (later >>> 16)) & 0xff_ff_ff;
    later = ((later << 8) | fold(text.charCodeAt(at))) & 0xff_ff_ff;
    if (at >= RUN_LENGTH - 1) take(Math.imul(Math.imul(earlier, 0x9e_37_79_b1) ^ later, 0x85_eb_ca_6b) >>> 8);
  }
}

/** The top bit stays clear, so that SQL can read a byte as a character. */
const bitOf = (hash: number): number => 1 << ((hash >>> 12) % 7);

export function sketchOf(text: string): Uint8Array {
  const sketch = new Uint8Array(Math.min(MAX_BYTES, Math.ceil(text.length / CHARACTERS_A_BYTE)));
  forEachRun(text, (hash) => {
    const byte = hash % sketch.length;
    sketch[byte] = (sketch[byte] ?? 0) | bitOf(hash);
  });
  return sketch;
}

/** A condition in SQL on the column `bits`: that its text may hold the query. Handing each sketch to JavaScript would cost four times as much. */
export function sketchCondition(query: string): { sql: string; values: number[] } {
  const forms = spellingsOf(query).map((form) => {
    const hashes: number[] = [];
    forEachRun(form, (hash) => hashes.push(hash));
    return hashes.filter((_, index) => index % Math.ceil(hashes.length / MAX_TESTS) === 0);
  });
  return {
    sql: forms
      .map((hashes) =>
        ['1', ...hashes.map(() => 'unicode(substr(bits, ? % length(bits) + 1, 1)) & ?')].join(' AND '),
      )
      .join(' OR '),
    values: forms.flat().flatMap((hash) => [hash, bitOf(hash)]),
  };
}
