import { type RefObject, useEffect } from 'react';

const BLINK_FOR_MS = 4000;

/** The composer nearly always has the focus, and a caret that blinks for ever keeps an idle window drawing. */
export function useRestingCaret(field: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const element = field.current;
    const listening = new AbortController();
    let timer: number | undefined;
    function wake(): void {
      element?.style.removeProperty('caret-animation');
      clearTimeout(timer);
      timer = setTimeout(() => element?.style.setProperty('caret-animation', 'manual'), BLINK_FOR_MS);
    }
    for (const type of ['focus', 'keydown', 'pointerdown'])
      element?.addEventListener(type, wake, { signal: listening.signal });
    wake();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [field]);
}
