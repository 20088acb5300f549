import type { AgentStreamEvent } from '@parley/agent-chat';

const FIRST_LOOK_MS = 300;
const MIN_INTERVAL_MS = 1000;
const MAX_INTERVAL_MS = 60_000;

/**
 * Decides when to note an agent's descendants: soon after a command begins or ends, then less and less
 * often. It must be done ahead of any trouble, since a killed agent's commands lose their parentage.
 */
export class ProcessWatch {
  readonly #note: () => Promise<void>;
  readonly #isBusy: () => boolean;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Infinity;
  #lastAt = -Infinity;
  #hasRunCommand = false;

  constructor(note: () => Promise<void>, isBusy: () => boolean) {
    this.#note = note;
    this.#isBusy = isBusy;
  }

  saw(event: AgentStreamEvent): void {
    const isCommand = event.type === 'toolCallInputReady' && event.detail.type === 'command';
    this.#hasRunCommand ||= isCommand;
    if (
      isCommand ||
      (this.#hasRunCommand && (event.type === 'approvalResolved' || event.type === 'sessionEnd'))
    )
      this.commandBegan();
  }

  commandBegan(): void {
    this.#lookIn(Math.max(FIRST_LOOK_MS, this.#lastAt + MIN_INTERVAL_MS - Date.now()));
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  #lookIn(ms: number): void {
    if (Date.now() + ms >= this.#dueAt) return;
    this.#dueAt = Date.now() + ms;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      [this.#dueAt, this.#lastAt] = [Infinity, Date.now()];
      this.#note().catch(() => {});
      if (this.#isBusy()) this.#lookIn(Math.min(MAX_INTERVAL_MS, Math.max(MIN_INTERVAL_MS, ms * 2)));
    }, ms).unref();
  }
}
