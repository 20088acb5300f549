// GFM's tables, except that no cell is dropped and a pipe in code or maths does not end a cell.
import { type BlockRule, canStartBlock, indentAt, lineAt } from './lines.ts';

const MAX_COLUMNS = 100;
const MAX_ROW_LENGTH = 20_000;

const PIPE_OR_SPAN =
  /\\\((?:(?! \| ).){1,200}?\\\)|\\\||(?<![`\w])(`{1,3})(?!`).{1,500}?(?<!`)\1(?![`\w])|\|/g;

function splitAt(pattern: RegExp, row: string): string[] {
  const cells: string[] = [];
  let from = 0;
  for (const { 0: match, index } of row.matchAll(pattern)) {
    if (match !== '|') continue;
    if (index > 0) cells.push(row.slice(from, index));
    from = index + 1;
  }
  return from < row.length ? [...cells, row.slice(from)] : cells;
}

/** A row's cells. With `count`, exactly that many: any more stay in the last one, with their pipes. */
export function cellsOf(row: string, count?: number): string[] {
  let cells = splitAt(PIPE_OR_SPAN, row);
  if (count !== undefined && cells.length !== count) {
    // Two cells with a stray backtick each are not one span of code.
    const plain = splitAt(/\\\||\|/g, row);
    const fitted = plain.length === count ? plain : cells;
    cells = Array.from({ length: count }, (_, at) =>
      fitted.slice(at, at < count - 1 ? at + 1 : undefined).join('|'),
    );
  }
  return cells.map((cell) =>
    cell.trim().replace(/\\\(.{1,200}?\\\)|\\\|/g, (match) => (match === '\\|' ? '|' : match)),
  );
}

export type Alignment = 'left' | 'center' | 'right' | undefined;

export const alignmentsOf = (delimiters: string): Alignment[] =>
  cellsOf(delimiters).map((cell) => {
    if (cell.startsWith(':')) return cell.endsWith(':') ? 'center' : 'left';
    return cell.endsWith(':') ? 'right' : undefined;
  });

function isTableHead(header: string, delimiters: string): boolean {
  if (Math.max(header.length, delimiters.length) > MAX_ROW_LENGTH || !header.includes('|')) return false;
  const columns = cellsOf(delimiters);
  return (
    columns.length <= MAX_COLUMNS &&
    columns.every((cell) => /^:?-+:?$/.test(cell)) &&
    columns.length === cellsOf(header).length
  );
}

export const tableRule: BlockRule = (state, start, endLine, isProbe) => {
  const isInside = (line: number): boolean =>
    line < endLine && indentAt(state, line) >= 0 && canStartBlock(state, line);
  if (!isInside(start + 1) || !canStartBlock(state, start)) return false;
  const delimiters = lineAt(state, start + 1);
  if (!/^(?!- )[-:|]/.test(delimiters) || !delimiters.includes('|')) return false;
  const lines = [lineAt(state, start).trim(), delimiters.trim()] as [string, string, ...string[]];
  if (!isTableHead(lines[0], lines[1])) return false;
  if (isProbe) return true;

  const interrupters = state.md.block.ruler.getRules('blockquote');
  let line = start + 2;
  for (; isInside(line); line++) {
    const row = lineAt(state, line).trim();
    if (row === '' || row.length > MAX_ROW_LENGTH) break;
    if (interrupters.some((rule) => rule(state, line, endLine, true))) break;
    lines.push(row);
  }
  Object.assign(state.push('table', '', 0), { map: [start, line], content: lines.join('\n') });
  state.line = line;
  return true;
};
