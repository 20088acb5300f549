import remend from 'remend';

/** A last line that is so far only the marks that begin a list item, heading, quote, rule, fence or emphasis. */
const BARE_MARKS = /^[ \t>]{0,24}(?:\d{1,9}[.)]|[-+*_=#`~]{0,9}) ?(?:\[[ x]?\]?)?[ \t*_`~]{0,9}$/;
/** Marks at the very end that have nothing after them to apply to yet. */
const DANGLING_MARKS = /(?<=^|\s)(?:[*_~]{1,3}|`|!?\[)$|\]$/;
const CLOSED_MARKS = /`[^`]+`|(\*\*?)[^*`\s][^*`]*\1/g;
/** Rows that will be a table once their delimiter row is whole. */
const TABLE_START = /(^|\n)\|.*(?:\n[-|: ]*)?$/;

/** The source of a block that is still being written, as it should look meanwhile: with no raw marks. */
export function mend(raw: string, isParagraph: boolean): string {
  const lineStart = raw.lastIndexOf('\n') + 1;
  const isInFence = !isParagraph && (raw.match(/^[ \t>]*(?:```|~~~)/gm)?.length ?? 0) % 2 === 1;
  if (isInFence) return raw;

  let text = isParagraph ? raw.replace(TABLE_START, '$1') : raw;
  if (text.length > lineStart)
    text =
      text.slice(0, lineStart) + text.slice(lineStart).replace(BARE_MARKS, '').replace(DANGLING_MARKS, '');
  // Inline marks cannot reach from one list item or table row into the next.
  const from = isParagraph ? 0 : Math.min(lineStart, text.length);
  if (!/[*_~`[]/.test(text.slice(from).replace(CLOSED_MARKS, ''))) return text;
  const closed = remend(text.slice(from), {
    linkMode: 'text-only',
    katex: false,
    htmlTags: false,
    comparisonOperators: false,
    setextHeadings: false,
    singleTilde: false,
  });
  return text.slice(0, from) + closed;
}
