import { type ReactNode, useSyncExternalStore } from 'react';

// One timer for every clock on screen, and none while there is no clock or the window is hidden.
const listeners = new Set<() => void>();
let timer: number | undefined;
let now = Date.now();

function tick(): void {
  now = Date.now();
  for (const listener of listeners) listener();
}

function adjustTimer(): void {
  const isNeeded = listeners.size > 0 && !document.hidden;
  if (isNeeded === (timer !== undefined)) return;
  clearInterval(timer);
  timer = isNeeded ? setInterval(tick, 1000) : undefined;
  tick();
}
document.addEventListener('visibilitychange', adjustTimer);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  adjustTimer();
  return () => {
    listeners.delete(listener);
    adjustTimer();
  };
}

/** Text that is worked out again every second. */
export function Clock({ children }: { children: (now: number) => string }): ReactNode {
  return useSyncExternalStore(subscribe, () => children(now));
}
