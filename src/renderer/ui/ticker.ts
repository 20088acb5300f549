/** One timer for all that listen to it, and none while nobody does or the window is hidden. */
export function ticker(intervalMs: number, beforeTick: () => void): (listener: () => void) => () => void {
  const listeners = new Set<() => void>();
  let timer: number | undefined;

  function tick(): void {
    beforeTick();
    for (const listener of listeners) listener();
  }

  function adjustTimer(): void {
    const isNeeded = listeners.size > 0 && !document.hidden;
    if (isNeeded === (timer !== undefined)) return;
    clearInterval(timer);
    timer = isNeeded ? setInterval(tick, intervalMs) : undefined;
    tick();
  }

  document.addEventListener('visibilitychange', adjustTimer);
  return (listener) => {
    listeners.add(listener);
    adjustTimer();
    return () => {
      listeners.delete(listener);
      adjustTimer();
    };
  };
}
