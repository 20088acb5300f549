import { countOf } from '../ui/format.ts';

/** Control characters, and marks that reorder text or draw nothing. Any of them can make one name look like another. */
const INVISIBLE = /[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\ufffc]--[\n\t]]/v;
/** Joiners and variation selectors are left alone where they make up an emoji. */
const EMOJI_OR_INVISIBLE = new RegExp(
  String.raw`(?=\p{Emoji}\P{ASCII})\p{RGI_Emoji}|(${INVISIBLE.source})\1{0,9999}`,
  'gv',
);
/** These look like a space, but a shell does not take them for one. */
const ODD_SPACES = /([[\p{Zs}\u2800]--[ ]])\1{0,9999}/gv;

/** Wider than any likely indentation. */
const MIN_FOLDED_COLUMNS = 64;
const TAB_COLUMNS = 4;
export const MIN_FOLDED_LINES = 4;

function nameRun(run: string, character: string | undefined): string {
  if (character === undefined) return run;
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const count = run.length / character.length;
  return count > 1 ? `⟨U+${code} ×${count.toLocaleString('en')}⟩` : `⟨U+${code}⟩`;
}

export const revealInvisible = (text: string): string =>
  INVISIBLE.test(text) ? text.replace(EMOJI_OR_INVISIBLE, nameRun) : text;

export const nameBlankLines = (count: number): string => `⟨${countOf(count, 'blank line')}⟩`;

function foldSpaces(run: string): string {
  const spaces = run.replaceAll('\t', '').length;
  const tabs = run.length - spaces;
  if (spaces + tabs * TAB_COLUMNS < MIN_FOLDED_COLUMNS) return run;
  const counts = [spaces > 0 && countOf(spaces, 'space'), tabs > 0 && countOf(tabs, 'tab')];
  return ` ⟨${counts.filter(Boolean).join(', ')}⟩ `;
}

function foldBlankLines(run: string): string {
  const count = run.split('\n').length - 2;
  if (count < MIN_FOLDED_LINES) return run;
  return `\n${nameBlankLines(count)}${run.slice(run.lastIndexOf('\n'))}`;
}

/** For text that the user judges a call by. Also names odd spaces, and counts blanks that would push the rest out of sight. */
export const reveal = (text: string): string =>
  revealInvisible(text)
    .replace(ODD_SPACES, nameRun)
    .replace(/\n[ \t\n]+/g, foldBlankLines)
    .replace(/[ \t]{16,}/g, foldSpaces);

/** The start of a text, and how much of it is left out. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const start = text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '');
  return `${start}… (${countOf(text.length - start.length, 'more character')})`;
}
