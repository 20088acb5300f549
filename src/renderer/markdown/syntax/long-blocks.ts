// One enormous paragraph or table becomes several leaves, so that it is windowed and only its end is parsed again.
// Each cut depends only on the text before and just after it, so a block is cut alike whether it streams or not.
import type { Paragraph, Table } from './blocks.ts';
import { cellsOf } from './table.ts';

const PARAGRAPH_PART_LENGTH = 4000;
const TABLE_PART_ROWS = 25;
const TABLE_PART_LENGTH = 10_000;

export const isLongText = (text: string): boolean => text.length > PARAGRAPH_PART_LENGTH;

const countOf = (text: string, mark: string): number => text.split(mark).length - 1;
const hasOpenMarks = (text: string): boolean =>
  ['`', '**', '*', '$$'].some((mark) => countOf(text, mark) % 2 === 1) ||
  countOf(text, '[') > countOf(text, ']') ||
  countOf(text, '\\(') > countOf(text, '\\)');

/** The best place to cut: at the start of a line, else between sentences, else between words. */
function cutPoint(text: string): number {
  const from = PARAGRAPH_PART_LENGTH - 600;
  const window = text.slice(from, PARAGRAPH_PART_LENGTH);
  const before = (pattern: RegExp): number[] =>
    Array.from(window.matchAll(pattern), ({ index }) => from + index);
  const cleanBefore = (pattern: RegExp): number | undefined =>
    before(pattern)
      .slice(-8)
      .findLast((at) => !hasOpenMarks(text.slice(0, at)));
  return (
    cleanBefore(/(?<=\n)\S/g) ??
    cleanBefore(/(?<=[.!?]\s|。)\p{L}/gu) ??
    cleanBefore(/(?<=\s)\p{L}/gu) ??
    before(/(?<=\s)\S/g).at(-1) ??
    before(/(?<![\ud800-\udbff])[^]/g).at(-1) ??
    from
  );
}

/** `endOfLine` gives where in the source each of the paragraph's lines ends. */
export function cutParagraph(paragraph: Paragraph, endOfLine: (index: number) => number): Paragraph[] {
  const { text } = paragraph;
  if (!isLongText(text)) return [paragraph];
  const lines = text.split('\n');
  const parts: Paragraph[] = [];
  for (let offset = 0, line = -1, lineEnd = -1; offset < text.length;) {
    while (lineEnd < offset) lineEnd += (lines[++line]?.length ?? 0) + 1;
    const rest = text.slice(offset);
    const part = { ...paragraph, text: isLongText(rest) ? rest.slice(0, cutPoint(rest)) : rest };
    parts.push(
      offset === 0 ? part : { ...part, start: endOfLine(line) - (lineEnd - offset), isContinued: true },
    );
    offset += part.text.length;
  }
  return parts;
}

function widthsOf(header: string, rows: readonly string[]): number[] {
  const names = cellsOf(header);
  const sample = rows.map((row) => cellsOf(row, names.length));
  return names.map((name, column) =>
    Math.min(40, Math.max(6, name.length, ...sample.map((cells) => cells[column]?.length ?? 0))),
  );
}

/** `startOfRow` gives where in the source each of the table's rows begins. */
export function cutTable(table: Table, startOfRow: (index: number) => number): Table[] {
  const parts: Table[] = [];
  let { widths } = table;
  for (let from = 0, to = 0; from < table.rows.length; from = to) {
    for (
      let length = 0;
      to < table.rows.length && to - from < TABLE_PART_ROWS && length < TABLE_PART_LENGTH;
      to++
    )
      length += table.rows[to]?.length ?? 0;
    if (to - from === table.rows.length) break;
    const rows = table.rows.slice(from, to);
    const part = { ...table, rows, widths: (widths ??= widthsOf(table.header, rows)) };
    parts.push(from === 0 ? part : { ...part, start: startOfRow(from), isContinued: true });
  }
  return parts.length > 0 ? parts : [table];
}
