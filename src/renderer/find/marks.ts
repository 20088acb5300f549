import {
  fold,
  hasEveryTerm,
  matchRanges,
  rangesToMark,
  type Query,
  type TextRange,
} from '@parley/agent-chat';
import type { Sought } from './find-store.ts';

/** Hidden text, and controls that are no part of what was said. */
const UNSEEN = '.visually-hidden, time';
const BEGINS_A_LINE = 'div, p, li, tr, br, pre, dt, dd, h1, h2, h3, h4, h5, h6';

/** Ranges of an element's text, which may span its nodes. A formula is matched by its TeX, and marked whole. */
function rangesIn(element: Element, find: (text: string) => readonly TextRange[]): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  let text = '';
  for (let node; (node = walker.nextNode());) {
    if (node instanceof HTMLElement && node.dataset.tex) {
      nodes.push({ node, start: text.length });
      text += node.dataset.tex;
    } else if (node instanceof Element)
      text += node.matches(BEGINS_A_LINE) ? '\n' : node.matches('td, th') ? ' ' : '';
    else if (node instanceof Text && !node.parentElement?.closest(`${UNSEEN}, [data-tex]`)) {
      nodes.push({ node, start: text.length });
      text += node.data;
    }
  }
  let at = 0;
  function pointAt(offset: number, isEnd: boolean): [Node, number] {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at++;
    const { node, start = 0 } = nodes[at] ?? {};
    if (node instanceof Text) return [node, Math.min(offset - start, node.length)];
    return node ? [node, isEnd ? node.childNodes.length : 0] : [element, 0];
  }
  return find(text).map(([start, end]) => {
    const range = new Range();
    range.setStart(...pointAt(start, false));
    range.setEnd(...pointAt(end, true));
    return range;
  });
}

/** Marks the rows that have every term, and those of the current match's passage, whose terms may be rows apart. */
export function markMatches(transcript: Element, query: Query, { passageRows }: Sought): void {
  const all = new Highlight();
  for (const row of transcript.querySelectorAll<HTMLElement>('[data-row]')) {
    const find = (text: string): TextRange[] =>
      passageRows.has(row.dataset.row) || hasEveryTerm(fold(text), query) ? rangesToMark(text, query) : [];
    for (const range of rangesIn(row, find)) all.add(range);
  }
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
  // A phrase may go on past the line where it begins.
  const inRow = rangesIn(row, (text) => matchRanges(text, pattern));
  for (const [scope, nth] of scopes) {
    const ranges = inRow.filter(({ startContainer }) => scope.contains(startContainer));
    const range = ranges[nth] ?? ranges.at(-1);
    if (!range) continue;
    CSS.highlights.set('current-match', Object.assign(new Highlight(range), { priority: 1 }));
    return range;
  }
  CSS.highlights.delete('current-match');
  return parts[0] ?? card ?? row;
}
