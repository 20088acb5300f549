import { indentAfter, type Leaf } from './blocks.ts';

/** A place in a text from which it can be parsed without what came before. */
export interface Resume {
  /** The leaf that begins there, as it was last parsed. */
  readonly leaf: Leaf;
  /** How many of its containers began earlier. */
  readonly inherited: number;
}

/** Stands for the earlier parts of a paragraph, so that whatever the rest begins with, it is a paragraph still. */
export const PARAGRAPH_STUB = 'x';

/** Source that puts the parser inside the same lists and quotes, and the same paragraph or table. */
export function preambleOf({ leaf, inherited }: Resume): string {
  const openers = leaf.path.slice(0, inherited).flatMap((each) => (each.type === 'list' ? [] : each.opener));
  // Any block may follow a heading.
  const containers = openers.map((opener) => `${opener}# x\n`).join('');
  if (!leaf.isContinued) return containers;
  const indent = indentAfter(openers.at(-1) ?? '');
  return leaf.type === 'table'
    ? `${containers}${indent}${leaf.header}\n${indent}${leaf.delimiters}\n`
    : `${containers}${indent}${PARAGRAPH_STUB}`;
}
