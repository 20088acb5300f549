// One enormous paragraph, list or table is shown as several rows, so that it is windowed and only its end is parsed again.
import type { MarkedToken, Tokens } from 'marked';

const PARAGRAPH_PART_LENGTH = 4000;
const LIST_PART_LENGTH = 2000;
const TABLE_PART_ROWS = 25;

export const isLongText = (text: string): boolean => text.length > PARAGRAPH_PART_LENGTH;

/** What a part needs to know of those before it. */
export interface Continuation {
  /** Of a numbered list, the part's first number. */
  readonly start?: number;
  /** Of a table, each column's share of the width, which its parts must agree on. */
  readonly widths?: readonly number[];
}

export interface Part {
  readonly token: MarkedToken;
  /** Null for a block's first part. */
  readonly continues: Continuation | null;
  readonly widths?: readonly number[];
  /** How much of the block's source comes before the part. */
  readonly offset: number;
}

/** Each cut depends only on the text before and just after it, so a block is cut alike whether it streams or not. */
export function cutIntoParts(token: MarkedToken, continues: Continuation | null): Part[] {
  if (token.type === 'paragraph' && isLongText(token.text)) return cutParagraph(token, continues);
  if (token.type === 'list' && (continues || token.raw.length > LIST_PART_LENGTH))
    return cutList(token, continues);
  if (token.type === 'table' && (continues || token.rows.length > TABLE_PART_ROWS))
    return cutTable(token, continues);
  return [{ token, continues, offset: 0 }];
}

/** The source that a part needs ahead of its own to be parsed alone. */
export const preambleOf = ({ type, raw }: MarkedToken): string =>
  type === 'table' ? `${raw.split('\n', 2).join('\n')}\n` : '';

const countOf = (text: string, mark: string): number => text.split(mark).length - 1;
const hasOpenMarks = (text: string): boolean =>
  ['`', '**', '*'].some((mark) => countOf(text, mark) % 2 === 1) || countOf(text, '[') > countOf(text, ']');

/** The best place to cut: before a letter, so that the rest is still a paragraph, and if possible between sentences. */
function cutPoint(text: string): number {
  const from = PARAGRAPH_PART_LENGTH - 600;
  const window = text.slice(from, PARAGRAPH_PART_LENGTH);
  const before = (pattern: RegExp): number[] =>
    Array.from(window.matchAll(pattern), ({ index }) => from + index);
  const isClean = (at: number): boolean => !hasOpenMarks(text.slice(0, at));
  return (
    before(/(?<=[.!?。]\s)\p{L}/gu).findLast(isClean) ??
    before(/(?<=\s)\p{L}/gu).at(-1) ??
    before(/\p{L}/gu).at(-1) ??
    before(/(?<![\ud800-\udbff])[^]/g).at(-1) ??
    from
  );
}

function cutParagraph({ raw }: Tokens.Paragraph, continues: Continuation | null): Part[] {
  const parts: Part[] = [];
  const whole = raw.trimEnd();
  for (let offset = 0; offset < whole.length;) {
    const rest = whole.slice(offset);
    const text = isLongText(rest) ? rest.slice(0, cutPoint(rest)) : rest;
    // With no tokens, a part's inline marks are read only if it is drawn.
    parts.push({
      token: { type: 'paragraph', raw: text, text, tokens: [] },
      continues: offset === 0 ? continues : {},
      offset,
    });
    offset += text.length;
  }
  return parts;
}

function cutList(list: Tokens.List, continues: Continuation | null): Part[] {
  const parts: Part[] = [];
  let [start, offset] = [continues?.start ?? Number(list.start), 0];
  for (let first = 0, next = 0; first < list.items.length; first = next) {
    let raw = '';
    while (next < list.items.length && raw.length < LIST_PART_LENGTH) raw += list.items[next++]?.raw;
    const token = {
      ...list,
      raw,
      items: list.items.slice(first, next),
      start: list.ordered ? start : list.start,
    };
    parts.push({ token, continues: first === 0 ? continues : { start }, offset });
    start += next - first;
    offset += raw.length;
  }
  return parts;
}

function cutTable(table: Tokens.Table, continues: Continuation | null): Part[] {
  const sample = [table.header, ...table.rows.slice(0, TABLE_PART_ROWS)];
  const widths =
    continues?.widths ??
    table.header.map((_, column) =>
      Math.min(40, Math.max(6, ...sample.map((row) => row[column]?.text.length ?? 0))),
    );
  const [preamble, lines] = [preambleOf(table), table.raw.split('\n').slice(2)];
  const parts: Part[] = [];
  for (let first = 0, offset = preamble.length; first < table.rows.length; first += TABLE_PART_ROWS) {
    const source = `${lines.slice(first, first + TABLE_PART_ROWS).join('\n')}\n`;
    const token = {
      ...table,
      raw: preamble + source,
      rows: table.rows.slice(first, first + TABLE_PART_ROWS),
    };
    parts.push({ token, continues: first === 0 ? continues : { widths }, widths, offset });
    offset += source.length;
  }
  return parts;
}
