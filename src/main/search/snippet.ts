import {
  bestPattern,
  fold,
  foldedRanges,
  hasEveryTerm,
  unfoldRanges,
  type PassageKind,
  type Query,
  type TextRange,
} from '@parley/agent-chat';
import { withoutMarkup } from './without-markup.ts';

/** Characters kept before the first term, on each side of a cut between two terms, and after the last. */
const KEPT = { before: 30, between: 20, after: 160 };

/** Markdown is shown without its marks, unless the query matches a mark or a link's address. */
export function snippetOf(text: string, kind: PassageKind, query: Query): string {
  if (kind !== 'reply' && kind !== 'thinking') return excerptOf(text, query);
  const plain = withoutMarkup(text);
  return excerptOf(hasEveryTerm(fold(plain), query) ? plain : text, query);
}

/** One line of a text that shows its first match, which is where Find goes, and each term that is not part of that. */
function excerptOf(text: string, query: Query): string {
  const folded = fold(text);
  const pattern = bestPattern(folded, query);
  const [first = [0, 0] as const] = pattern ? foldedRanges(folded, pattern) : [];
  const distance = ([start]: TextRange): number => Math.abs(start - first[0]);
  const others = (pattern === query.patterns[0] ? [] : query.terms.slice(1)).flatMap((term) =>
    foldedRanges(folded, term.pattern)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 1),
  );

  let [snippet, at] = ['', 0];
  for (const [start, end] of unfoldRanges(
    text,
    [first, ...others].sort(([a], [b]) => a - b),
  )) {
    const [head, tail] = at === 0 ? [0, KEPT.before] : [KEPT.between, KEPT.between];
    if (start - at > head + tail) {
      snippet += `${text.slice(at, at + head).trimEnd()}…`;
      at = start - tail;
    }
    snippet += text.slice(at, end);
    at = Math.max(at, end);
  }
  return (snippet + text.slice(at, at + KEPT.after)).replace(/\s+/g, ' ').trim().toWellFormed();
}
