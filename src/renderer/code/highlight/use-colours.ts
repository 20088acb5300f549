import { useEffect, useSyncExternalStore } from 'react';
import { type CodeSource, Colouring } from './colouring.ts';
import type { Runs } from './syntax.ts';

/** The colours known so far for lines `from` to `to`, by line number. More arrive with later renders. */
export function useColours(source: CodeSource, from: number, to: number): readonly (Runs | undefined)[] {
  const colouring = Colouring.of(source);
  // Colours arrive in order, so the last that this range has stands for all of them.
  useSyncExternalStore(colouring.subscribe, () =>
    colouring.runs.length > from ? colouring.runs[Math.min(to, colouring.runs.length) - 1] : undefined,
  );
  useEffect(() => {
    if (source.isOpen && to >= source.lines.length - 1) colouring.painted();
    colouring.need(to);
  });
  return colouring.runs;
}
