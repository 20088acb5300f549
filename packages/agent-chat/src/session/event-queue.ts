import type { AgentStreamEvent } from '../model/index.ts';
import { appendMerged } from '../reducer/merge-deltas.ts';

export interface EventStream extends AsyncIterable<AgentStreamEvent> {
  /** The same events, grouped as they arrived, so that a reader pays once a group. */
  batches(): AsyncIterable<readonly AgentStreamEvent[]>;
}

/** Hands events from one writer to one reader. Deltas that wait together are joined. */
export class EventQueue implements EventStream {
  #waiting: AgentStreamEvent[] = [];
  #isClosed = false;
  #wakeReader: (() => void) | null = null;
  #wakeWriter: (() => void) | null = null;

  get size(): number {
    return this.#waiting.length;
  }

  push(event: AgentStreamEvent): void {
    appendMerged(this.#waiting, event);
    this.#notifyReader();
  }

  close(): void {
    this.#isClosed = true;
    this.#notifyReader();
  }

  /** Resolves when the reader next takes events. */
  taken(): Promise<void> {
    return new Promise((resolve) => (this.#wakeWriter = resolve));
  }

  async *batches(): AsyncGenerator<readonly AgentStreamEvent[]> {
    while (this.#waiting.length > 0 || !this.#isClosed) {
      if (this.#waiting.length === 0) {
        await new Promise<void>((resolve) => (this.#wakeReader = resolve));
        continue;
      }
      const batch = this.#waiting;
      this.#waiting = [];
      this.#wakeWriter?.();
      yield batch;
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<AgentStreamEvent> {
    for await (const batch of this.batches()) yield* batch;
  }

  #notifyReader(): void {
    // Resolving a settled promise again takes a slow path in V8.
    const wake = this.#wakeReader;
    this.#wakeReader = null;
    wake?.();
  }
}
