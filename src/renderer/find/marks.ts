import type { Sought } from './find-store.ts';

/** Hidden text, and controls that are no part of what was said. */
const UNSEEN = '.visually-hidden, time';

/** The matches in an element's text, which may span its nodes. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const nodes: { node: Text; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = '';
  for (let node; (node = walker.nextNode() as Text | null);) {
    if (node.parentElement?.closest(UNSEEN)) continue;
    nodes.push({ node, start: text.length });
    text += node.data;
  }
  let at = 0;
  function pointAt(offset: number, isEnd: boolean): [Node, number] {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at++;
    return [nodes[at]?.node ?? element, offset - (nodes[at]?.start ?? 0)];
  }
  return Array.from(text.matchAll(pattern), ({ index, 0: matched }) => {
    const range = new Range();
    range.setStart(...pointAt(index, false));
    range.setEnd(...pointAt(index + matched.length, true));
    return range;
  });
}

export function markMatches(transcript: Element, pattern: RegExp): void {
  const all = new Highlight();
  for (const row of transcript.querySelectorAll('[data-row]'))
    for (const range of rangesIn(row, pattern)) all.add(range);
  CSS.highlights.set('match', all);
}

/** Marks the match within the narrowest part that knows of it. Where it is not drawn as text, returns its card or row. */
export function markSought(
  transcript: Element,
  pattern: RegExp,
  { rowKey, nthInRow, cardKey, match }: Sought,
): Range | Element | null {
  const row = transcript.querySelector(`[data-row="${CSS.escape(rowKey)}"]`);
  if (!row) return null;
  const card = cardKey === null ? null : row.querySelector(`[data-card="${CSS.escape(cardKey)}"]`);
  const parts = [...row.querySelectorAll<HTMLElement>('[data-sought]')].reverse();
  const scopes = [
    ...parts.map((part) => [part, Number(part.dataset.sought)] as const),
    card ? ([card, match.nth] as const) : ([row, nthInRow] as const),
  ];
  for (const [scope, nth] of scopes) {
    const ranges = rangesIn(scope, pattern);
    const range = ranges[nth] ?? ranges.at(-1);
    if (!range) continue;
    CSS.highlights.set('current-match', Object.assign(new Highlight(range), { priority: 1 }));
    return range;
  }
  CSS.highlights.delete('current-match');
  return card ?? row;
}
