// For tests: what pieces show, as a string.
import { MarkdownStream } from './markdown-stream.ts';
import type { Piece } from './pieces.ts';
import type { Leaf } from './syntax/blocks.ts';
import type { Inline } from './syntax/inlines.ts';
import { type InlineOptions, parseInline } from './syntax/parse-inline.ts';
import { cellsOf } from './syntax/table.ts';

type Tag = (name: string, content: string) => string;

function inlineText(nodes: readonly Inline[], tag: Tag): string {
  return nodes
    .map((node) => {
      if (node.type === 'text') return node.text;
      const name = 'href' in node ? `${node.type} ${node.href}` : node.type;
      return tag(name, 'children' in node ? inlineText(node.children, tag) : 'text' in node ? node.text : '');
    })
    .join('');
}

function leafText(leaf: Leaf, options: InlineOptions, tag: Tag): string {
  if (leaf.type === 'paragraph') return inlineText(parseInline(leaf.text, options), tag);
  if (leaf.type === 'heading') return tag('heading', inlineText(parseInline(leaf.text, options), tag));
  if (leaf.type !== 'table') return tag(`${leaf.type} block`, leaf.type === 'rule' ? '' : leaf.text);
  const cellText = (cell: string): string => inlineText(parseInline(cell, { ...options, isCell: true }), tag);
  return (leaf.isContinued ? leaf.rows : [leaf.header, ...leaf.rows])
    .map((row) => cellsOf(row, cellsOf(leaf.header).length).map(cellText).join('\t'))
    .join('\n');
}

export function shownText(pieces: readonly Piece[], tag: Tag = (_, content) => content): string {
  return pieces
    .flatMap((piece) => {
      if (piece.type === 'code') return tag('code block', piece.lines.join('\n'));
      return piece.leaves.map((leaf) => {
        const isGrowing = piece.isGrowing && leaf === piece.leaves.at(-1);
        const text = leafText(leaf, { definitions: piece.definitions, isGrowing }, tag);
        return leaf.path.reduceRight((inner, { type }) => (type === 'list' ? inner : tag(type, inner)), text);
      });
    })
    .join('\n');
}

/** With each piece of markup as `⟦kind:content⟧`. */
export const markedUp = (text: string, isFinal = true): string =>
  shownText(new MarkdownStream().update(text, isFinal), (name, content) => `⟦${name}:${content}⟧`);
