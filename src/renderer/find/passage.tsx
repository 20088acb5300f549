import { locateMatch, withoutEscapes, type PassageKind } from '@parley/agent-chat';
import { createContext, use, useMemo, type ReactNode } from 'react';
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

export function useSoughtLine(
  lines: readonly { readonly text: string }[],
): { index: number; nth: number } | null {
  const sought = use(SoughtContext);
  return useMemo(
    () =>
      sought &&
      locateMatch(
        lines.map(({ text }) => withoutEscapes(text)),
        useFind.getState().pattern,
        sought.match.nth,
      ),
    [sought, lines],
  );
}
