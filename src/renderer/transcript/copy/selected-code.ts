import { fenced } from '@parley/agent-chat';
import code from '../../code/code.module.css';
import { DisplayLines } from '../../code/lines.ts';
import type { CodeBlock, CodePiece } from '../../markdown/pieces.ts';
import { indentAfter } from '../../markdown/syntax/blocks.ts';

/** A row of code, and its element if it is drawn. */
export interface CodeRow {
  readonly piece: CodePiece;
  readonly element: Element | undefined;
}

/** How far into the block's text a point is. One outside the row counts as at its nearer edge. */
function offsetOf({ piece, element }: CodeRow, node: Node, offset: number, lines: DisplayLines): number {
  const drawn = [...(element?.querySelectorAll(`.${code.line}`) ?? [])];
  const upToPoint = new Range();
  upToPoint.setEnd(node, offset);
  const index = drawn.findLastIndex((line) => upToPoint.comparePoint(line, 0) <= 0);
  if (drawn[index]) upToPoint.setStart(drawn[index], 0);
  const column = Math.min(String(upToPoint).length, piece.lines[index]?.length ?? 0);
  return lines.textBetween(0, piece.from + Math.max(0, index)).length + column;
}

/** The selected code from one row of a block to another. It comes from the block, so no line is cut or missing. */
export function selectedCode(first: CodeRow, last: CodeRow, range: Range): string {
  const { text } = first.piece.block;
  const lines = new DisplayLines(text);
  const holds = ({ element }: CodeRow, node: Node): boolean => element?.contains(node) === true;
  const endOfLast = last.piece.from + last.piece.lines.length;
  return text.slice(
    holds(first, range.startContainer)
      ? offsetOf(first, range.startContainer, range.startOffset, lines)
      : lines.textBetween(0, first.piece.from).length,
    holds(last, range.endContainer)
      ? offsetOf(last, range.endContainer, range.endOffset, lines)
      : lines.textBetween(0, endOfLast).length,
  );
}

/** Code in a fence, inside the lists and quotes that its block is in. */
export function fencedInPlace(text: string, { info, path, inherited }: CodeBlock): string {
  const opener = path.findLast((container) => container.type !== 'list')?.opener ?? '';
  const indent = indentAfter(opener);
  return (inherited < path.length ? opener : indent) + fenced(text, info).replaceAll('\n', `\n${indent}`);
}
