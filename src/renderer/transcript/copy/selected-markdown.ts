import type { TextInput } from '@parley/agent-chat';
import type { List } from 'immutable';
import type { OpenChat } from '../../chat/open-chat.ts';
import { isFirstOfBlock, type BlockPiece } from '../../markdown/pieces.ts';
import { describeCall } from '../../tools/describe-call.ts';
import type { Row } from '../row.ts';
import { drawnMarkdown } from './drawn-markdown.ts';
import { isSelected, isWhollySelected, leavesOf, selectedText } from './leaves.ts';
import { type CodeRow, fencedInPlace, selectedCode } from './selected-code.ts';

/** Text to copy, or a part of a prompt, whose whole text may have to be fetched. */
export type Copied = string | TextInput;

interface SelectedRow {
  readonly row: Row;
  /** Undefined for a row between the ends that is not drawn. */
  readonly element: HTMLElement | undefined;
  readonly leaves: readonly Node[];
  readonly isWhole: boolean;
}

const GAP = '\n\n';

function selectedRows(transcript: Element, range: Range, rows: List<Row>): SelectedRow[] {
  const drawn = [...transcript.querySelectorAll<HTMLElement>('[data-row]')].filter((row) =>
    range.intersectsNode(row),
  );
  const elements = new Map(drawn.map((element) => [element.dataset.row, element]));
  const isDrawn = ({ key }: Row): boolean => elements.has(key);
  const touched = rows
    .slice(rows.findIndex(isDrawn), rows.findLastIndex(isDrawn) + 1)
    .toArray()
    .map((row) => {
      const element = elements.get(row.key);
      const all = element ? leavesOf(element) : [];
      const isWhole = all.every((leaf) => isWhollySelected(leaf, range));
      return { row, element, leaves: all.filter((leaf) => isSelected(leaf, range)), isWhole };
    });
  const hasContent = ({ element, leaves }: SelectedRow): boolean => !element || leaves.length > 0;
  return touched.slice(touched.findIndex(hasContent), touched.findLastIndex(hasContent) + 1);
}

const codeRowOf = (selected: SelectedRow | undefined): CodeRow | undefined =>
  selected?.row.type === 'markdown' && selected.row.piece.type === 'code'
    ? { piece: selected.row.piece, element: selected.element }
    : undefined;

/** A selection in the transcript, as Markdown. Whole rows give their source, whether they are drawn or not. */
export function selectedMarkdown(
  transcript: Element,
  range: Range,
  rows: List<Row>,
  chat: OpenChat,
): Copied[] {
  const selected = selectedRows(transcript, range, rows);
  const [firstCode, lastCode] = [codeRowOf(selected[0]), codeRowOf(selected.at(-1))];
  if (firstCode && firstCode.piece.block === lastCode?.piece.block)
    return [selectedCode(firstCode, lastCode, range)];
  if (selected.length === 1 && selected[0]) return [withinRow(selected[0], range)];

  const copied: Copied[] = [];
  let opening: CodeRow | undefined;
  for (const [index, each] of selected.entries()) {
    const { row } = each;
    const codeRow = codeRowOf(each);
    if (codeRow) {
      opening ??= codeRow;
      if (codeRowOf(selected[index + 1])?.piece.block === codeRow.piece.block) continue;
      copied.push(fencedInPlace(selectedCode(opening, codeRow, range), codeRow.piece.block), GAP);
      opening = undefined;
    } else if (row.type === 'markdown' && row.piece.type === 'block')
      copied.push(...ofBlock(each, row.piece, index === 0, range));
    else
      for (const part of ofOtherRow(each, index === 0, range, chat)) if (part !== '') copied.push(part, GAP);
  }
  return copied.slice(0, -1);
}

/** Words from within one run of text, one code span or one block of code come with no marks around them. */
function withinRow({ row, leaves, isWhole }: SelectedRow, range: Range): string {
  const [first, last] = [leaves[0], leaves.at(-1)];
  if (first instanceof Text && first === last) return selectedText(first, range);
  let root = first?.parentElement;
  while (root && !root.contains(last ?? null)) root = root.parentElement;
  const piece = row.type === 'markdown' && row.piece.type === 'block' ? row.piece : undefined;
  if (piece && isWhole && isFirstOfBlock(piece) && !root?.closest('code, [data-lines]'))
    return piece.source.trimEnd();
  return root ? drawnMarkdown(root, range) : '';
}

/** The text, and what parts it from the next row. */
function ofBlock(
  { element, isWhole }: SelectedRow,
  piece: BlockPiece,
  isFirst: boolean,
  range: Range,
): string[] {
  const source = piece.source.trimEnd();
  const gap = piece.isLast ? GAP : piece.source.slice(source.length);
  // A later part of a long table has no heading in its source. It needs one only if the copy begins there.
  const isLaterPart = !isFirstOfBlock(piece) && piece.leaves[0].type === 'table';
  if (!element || (isWhole && !(isFirst && isLaterPart))) return [source, gap];
  const text = drawnMarkdown(element, range).trimEnd();
  return [isLaterPart && !isFirst ? text.split('\n').slice(2).join('\n') : text, gap];
}

function ofOtherRow(
  { row, element, isWhole }: SelectedRow,
  isFirst: boolean,
  range: Range,
  chat: OpenChat,
): Copied[] {
  const drawn = (): string => (element ? drawnMarkdown(element, range) : '');
  switch (row.type) {
    case 'prompt':
      return isWhole ? row.message.content.filter((segment) => segment.type === 'text') : [drawn()];
    case 'tools': {
      const calls = isFirst ? [] : row.ids.flatMap((id) => chat.store.getState().toolCalls.get(id) ?? []);
      const titles = calls.map((call) => describeCall(call, chat.folder));
      return [titles.map(({ verb, subject }) => `${verb} ${subject}`).join('\n'), drawn()];
    }
    case 'citation':
      return [`[${row.number}] ${row.citation.title} ${row.citation.url ?? ''}`.trim()];
    case 'notice':
      return [row.notice.text];
    default:
      return [drawn()];
  }
}
