import { LazyWorker } from '../../workers/lazy-worker.ts';
import type { Highlighter, Runs } from './syntax.ts';

/** Small enough that one long file does not hold up the code that is streaming. */
const LINES_A_REQUEST = 200;
/** While code streams, colours ride along with the next paint. They get one of their own only if none comes. */
const STREAMING_PAINT_DELAY_MS = 60;

const worker = new LazyWorker<Highlighter>(
  () => new Worker(new URL('worker.ts', import.meta.url), { type: 'module' }),
);

const unused = new FinalizationRegistry<number>((id) => void worker.service?.forget(id));
let count = 0;

/** The lines of one piece of code. While it is open only its last line changes, and more may be added. */
export interface CodeSource {
  readonly language: string;
  readonly lines: readonly string[];
  readonly isOpen: boolean;
}

/** The colours of one piece of code, fetched from the worker as far down as anyone has looked. */
export class Colouring {
  static readonly #all = new WeakMap<CodeSource, Colouring>();

  readonly runs: (Runs | undefined)[] = [];
  readonly #id = ++count;
  readonly #source: CodeSource;
  readonly #listeners = new Set<() => void>();
  #finishedLines = 0;
  #wantedLines = 0;
  #lastPartial: string | null = null;
  #state: 'idle' | 'asking' | 'plain' = 'idle';
  #paintTimer: number | undefined;

  static of(source: CodeSource): Colouring {
    return Colouring.#all.get(source) ?? new Colouring(source);
  }

  private constructor(source: CodeSource) {
    this.#source = source;
    if (['', 'text', 'txt'].includes(source.language)) this.#state = 'plain';
    Colouring.#all.set(source, this);
    unused.register(this, this.#id);
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Call after drawing lines up to `end`. */
  need(end: number): void {
    this.#wantedLines = Math.max(this.#wantedLines, end);
    if (this.#state === 'idle') void this.#fetch();
  }

  async #fetch(): Promise<void> {
    const { language, lines, isOpen } = this.#source;
    const from = this.#finishedLines;
    const complete = isOpen ? lines.length - 1 : lines.length;
    const to = Math.max(from, Math.min(complete, this.#wantedLines, from + LINES_A_REQUEST));
    const partial = (to === complete && this.#wantedLines > complete && lines[complete]) || null;
    if (to === from && (partial === null || partial === this.#lastPartial)) return;

    this.#state = 'asking';
    const runs = await worker
      .call((highlighter) => highlighter.highlight(this.#id, language, lines.slice(from, to), partial))
      .catch(() => []);
    this.#state = runs.length === 0 ? 'plain' : 'idle';
    this.#finishedLines = to;
    this.#lastPartial = partial;
    runs.forEach((line, index) => (this.runs[from + index] = line));

    this.#paintTimer ??= setTimeout(() => this.#notify(), this.#source.isOpen ? STREAMING_PAINT_DELAY_MS : 0);
    this.need(0);
  }

  /** Call after drawing the end of streaming code, whose colours are then as fresh as they can be. */
  painted(): void {
    clearTimeout(this.#paintTimer);
    this.#notify();
  }

  #notify(): void {
    this.#paintTimer = undefined;
    for (const listener of this.#listeners) listener();
  }
}
