import { locateMatch, withoutEscapes, type PassageKind } from '@parley/agent-chat';
import { createContext, use, useMemo, type ReactNode } from 'react';
import { type Lines, textsOf } from '../code/lines.ts';
import { useFind, type Sought } from './find-store.ts';

const SoughtContext = createContext<Sought | null>(null);

export const useSoughtIn = (cardKey: string, kind: PassageKind): Sought | null =>
  useFind(({ sought }) => (sought?.cardKey === cardKey && sought.match.kind === kind ? sought : null));

/** Tells the lists inside it when Find has come to their text, so that they unfold. */
export function Passage({
  cardKey,
  kind,
  children,
}: {
  cardKey: string;
  kind: PassageKind;
  children: ReactNode;
}): ReactNode {
  return <SoughtContext value={useSoughtIn(cardKey, kind)}>{children}</SoughtContext>;
}

/** Which match Find is at, if it is in the passage around this component. */
export const useSoughtNth = (): number | undefined => use(SoughtContext)?.match.nth;

/** Millions of lines are searched this many at a time, and then one by one where the match is. */
const BLOCK_LINES = 1000;

function locateLine(lines: Lines, nth: number): { index: number; nth: number } | null {
  const { pattern } = useFind.getState();
  const blocks = Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, block) => {
    const range = [block * BLOCK_LINES, (block + 1) * BLOCK_LINES] as const;
    return withoutEscapes(lines.textBetween?.(...range) ?? textsOf(lines, ...range).join('\n'));
  });
  const block = locateMatch(blocks, pattern, nth);
  if (!block) return null;
  const from = block.index * BLOCK_LINES;
  const line = locateMatch(textsOf(lines, from, from + BLOCK_LINES).map(withoutEscapes), pattern, block.nth);
  return line && { index: from + line.index, nth: line.nth };
}

export function useSoughtLine(lines: Lines): { index: number; nth: number } | null {
  const sought = use(SoughtContext);
  return useMemo(() => sought && locateLine(lines, sought.match.nth), [sought, lines]);
}
