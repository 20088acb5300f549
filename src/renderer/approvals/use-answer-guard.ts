import { type RefObject, useLayoutEffect, useRef, useState } from 'react';
import { AnswerGuard } from './answer-guard.ts';

interface Guard {
  /** For the buttons' `disabled`. */
  readonly isReady: boolean;
  /** To ask at the moment of an answer, since `isReady` may be a paint behind. */
  readonly check: () => boolean;
}

/** Guards the request in `panel`, which `buttons` answer. A new `request` starts the wait again. */
export function useAnswerGuard(
  request: object,
  panel: RefObject<HTMLElement | null>,
  buttons: RefObject<HTMLElement | null>,
): Guard {
  const [isReady, setIsReady] = useState(false);
  const guard = useRef<AnswerGuard>(null);
  const focused = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    if (!panel.current || !buttons.current) return undefined;
    const own = new AnswerGuard(panel.current, buttons.current, (isNowReady) => {
      if (!isNowReady) focused.current = buttons.current?.querySelector('button:focus') ?? null;
      setIsReady(isNowReady);
    });
    guard.current = own;
    return () => own.dispose();
  }, [request, panel, buttons]);

  // A button loses the focus when it is disabled.
  useLayoutEffect(() => {
    if (isReady && document.activeElement === document.body) focused.current?.focus();
  }, [isReady]);

  return { isReady, check: () => guard.current?.check() ?? false };
}
