// What is held back or closed at the end of a text that is still being written, so that no raw mark flashes.

/** A last line that is so far only the marks that begin a list item, heading, quote, rule, fence or emphasis. */
const BARE_MARKS = /^[ \t>]{0,80}(?:\d{1,9}[.)]?|[-+*_=#`~]{0,9}) ?(?:\[[ x]?\]?)?[ \t*_`~]{0,9}$/;
/** Rows that will be a table once their delimiter row is whole. */
const TABLE_START = /(?<=^|\n)[ >]{0,80}\|[^\n]*(?:\n[-|: >]*)?$/;
/** How far from the end anything is held back. */
const REACH = 1000;

export function withoutBareMarks(text: string): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  return text.length - lineStart < REACH && BARE_MARKS.test(text.slice(lineStart))
    ? text.slice(0, lineStart)
    : text;
}

export function withoutTableStart(text: string): string {
  const from = text.length > REACH ? text.indexOf('\n', text.length - REACH) : 0;
  const index = from === -1 ? -1 : text.slice(from).search(TABLE_START);
  return index === -1 ? text : text.slice(0, from + index);
}

const CODE_SPAN_OR_START = /(?<!`)(`+)(?!`)(?:[^]*?(?<!`)\1(?!`))?/g;
/** Marks that have nothing after them to apply to yet. */
const DANGLING_MARKS = /(?<=^|[\s(])(?:[*_~]{1,3}|!)$/;
/** What may be a link's label, and the start of its address. */
const LINK_START = /(?<=^|[\s(*])!?\[(?:([!\p{L}`*][^[\]\n,]{0,80})(?:\]\(?|(\]\([\w./#<][^)\s]*))?)?$/u;

export function withInlineMarksClosed(text: string): string {
  const span = text.includes('`') ? Array.from(text.matchAll(CODE_SPAN_OR_START)).at(-1) : undefined;
  const isCodeOpen = span && span[0] === span[1] && !/[\w\\]/.test(text.charAt(span.index - 1));
  if (isCodeOpen) {
    const code = text.slice(span.index + span[0].length);
    if (code === '') return withInlineMarksClosed(text.slice(0, span.index));
    if (!/^\s/.test(code) && !code.includes('`')) return withoutLinkStart(text + span[0]);
  }
  return withoutLinkStart(text).replace(DANGLING_MARKS, '');
}

function withoutLinkStart(text: string): string {
  const match = text.includes('[') ? LINK_START.exec(text) : null;
  if (!match) return text;
  const before = text.slice(0, match.index);
  const isInCode = before.split('`').length % 2 === 0;
  return isInCode ? text : before + (match[2] ? match[1] : '');
}
