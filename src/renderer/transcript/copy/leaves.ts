/** Drawn things that have no text of their own to select. */
const WHOLE = '[data-tex], img, hr';

/** What a selection can hold of an element, in order: its runs of text, formulas, images and rules. */
export function leavesOf(node: Node): Node[] {
  if (node instanceof Text) return node.length > 0 && isSelectable(node.parentElement) ? [node] : [];
  if (!(node instanceof Element) || node.matches('.visually-hidden')) return [];
  if (node.matches(WHOLE)) return isSelectable(node) ? [node] : [];
  return [...node.childNodes].flatMap(leavesOf);
}

const isSelectable = (element: Element | null): boolean =>
  element !== null && getComputedStyle(element).userSelect !== 'none';

export const selectedText = (
  text: Text,
  { startContainer, startOffset, endContainer, endOffset }: Range,
): string =>
  text.data.slice(text === startContainer ? startOffset : 0, text === endContainer ? endOffset : undefined);

/** A triple click ends at the start of the next block, which it touches but does not select. */
export const isSelected = (leaf: Node, range: Range): boolean =>
  range.intersectsNode(leaf) && !(leaf instanceof Text && selectedText(leaf, range) === '');

export const isWhollySelected = (leaf: Node, range: Range): boolean =>
  range.intersectsNode(leaf) && !(leaf instanceof Text && selectedText(leaf, range) !== leaf.data);
