export type Direction = 'ltr' | 'rtl' | undefined;

const SAMPLE_LENGTH = 300;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** Code, maths and addresses are in Latin letters whatever the language around them. */
const NOT_PROSE = /`[^`]*`?|\\\(.*?\\\)|\$\$.*?\$\$|\]\([^)]*\)?|[!-~]*[/_@][!-~]*/g;

/**
 * The direction of most of a text's first words, or undefined if it has none. The first letter, which `dir="auto"`
 * goes by, is not enough: a sentence in Hebrew often begins with a name such as "React".
 */
export function directionOf(text: string): Direction {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (!RIGHT_TO_LEFT.test(sample)) return hasWords(sample) ? 'ltr' : undefined;
  const words = sample.replace(NOT_PROSE, ' ').match(/\p{L}[\p{L}\p{M}.'-]*/gu) ?? [];
  if (!words[0]) return undefined;
  const share = words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
  // English terms are common in Arabic or Hebrew prose, and the reverse is rare.
  return share >= (RIGHT_TO_LEFT.test(words[0]) ? 0.25 : 0.4) ? 'rtl' : 'ltr';
}

const hasWords = (text: string): boolean => /\p{L}/u.test(text.replace(/`[^`]*`?/g, ''));
