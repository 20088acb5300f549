import type { List } from 'immutable';
import { useEffect, useMemo, type RefObject } from 'react';
import { useChat } from '../chat/context.ts';
import type { Row } from '../transcript/row.ts';
import type { ScrollKeeper } from '../transcript/scroll-keeper.ts';
import { useFind, type Sought } from './find-store.ts';
import { locate } from './locate.ts';
import { markMatches, markSought } from './marks.ts';
/** Rows are measured, and long texts drawn, over several frames. The match is held in view for this long. */
const SETTLE_MS = 1500;

/** Takes the transcript to Find's match and marks it. Returns the index of its row, which must stay mounted. */
export function useReveal(
  rows: List<Row>,
  scroller: RefObject<HTMLElement | null>,
  keeper: RefObject<ScrollKeeper | null>,
): number {
  const chat = useChat();
  const { destination, sought, answered, pattern, result } = useFind();
  const isMarking = Boolean(result?.total);

  useEffect(() => {
    if (!destination || useFind.getState().sought?.match === destination) return;
    const found = locate(chat.store.getState(), rows, destination, pattern);
    if (!found) return chat.loadTurn(destination.turnID);
    chat.dispatch({ type: 'scrollReachedBottom', isAtBottom: false });
    keeper.current?.expectReveal();
    chat.view.setState(({ expanded }) => ({
      expanded: { ...expanded, ...Object.fromEntries(found.cards.map((key) => [key, true])) },
    }));
    useFind.setState({ sought: found });
  }, [chat, destination, pattern, rows, keeper]);

  useEffect(() => {
    const transcript = scroller.current;
    if (!transcript || !sought) return undefined;
    const listening = new AbortController();
    let holdsUntil = revealed.has(sought) ? 0 : performance.now() + SETTLE_MS;
    let [frame, isChanged] = [0, true];
    let target: Range | Element | null = null;
    revealed.add(sought);

    function draw(): void {
      frame = 0;
      if (!transcript || !sought) return;
      if (isChanged && isMarking) markMatches(transcript, answered, sought);
      if (isChanged) target = markSought(transcript, pattern, sought);
      isChanged = false;
      if (performance.now() > holdsUntil || chat.store.getState().scrollAnchorAtBottom) return;
      if (target) keeper.current?.reveal(target);
      frame = requestAnimationFrame(draw);
    }

    const observer = new MutationObserver(() => {
      isChanged = true;
      frame ||= requestAnimationFrame(draw);
    });
    observer.observe(transcript, { subtree: true, childList: true, characterData: true });
    for (const type of ['wheel', 'pointerdown', 'keydown'])
      addEventListener(type, () => (holdsUntil = 0), {
        signal: listening.signal,
        passive: true,
        capture: true,
      });
    frame = requestAnimationFrame(draw);
    return () => {
      listening.abort();
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights.clear();
    };
  }, [chat, sought, answered, pattern, isMarking, scroller, keeper]);

  return useMemo(
    () => (sought ? rows.findLastIndex(({ key }) => key === sought.rowKey) : -1),
    [sought, rows],
  );
}

/** The list is made anew with each snapshot, which must not take the user back to a match that they have left. */
const revealed = new WeakSet<Sought>();
