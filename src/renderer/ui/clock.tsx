import { type ReactNode, useSyncExternalStore } from 'react';
import { ticker } from './ticker.ts';

let now = Date.now();
const subscribe = ticker(1000, () => (now = Date.now()));

/** Text that is worked out again every second. */
export function Clock({ children }: { children: (now: number) => string }): ReactNode {
  return useSyncExternalStore(subscribe, () => children(now));
}
