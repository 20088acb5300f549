import { Screen } from './screen.ts';
import { EventEmitter } from 'node:events';
import type { TerminalID } from '../../preload/terminal.ts';
import type { Launch } from './pty-terminal.ts';

interface ScreensEvents {
  changed: [ids: TerminalID[]];
  output: [id: TerminalID, data: Uint8Array | string, isWhole: boolean];
}

/** Every terminal that is open, in sight or not. */
export class Screens extends EventEmitter<ScreensEvents> {
  readonly #runsFolder: string;
  readonly #open = new Map<TerminalID, { screen: Promise<Screen>; gone: Promise<void>; isEnding: boolean }>();
  #started: TerminalID[] = [];

  constructor(runsFolder: string) {
    super();
    this.#runsFolder = runsFolder;
  }

  get ids(): TerminalID[] {
    return this.#started;
  }

  /** True from the call to `open` until `ended` has finished. */
  has(id: TerminalID): boolean {
    return this.#open.has(id);
  }

  /** Does nothing if it is open already. `ended` is given the program's last words if it failed by itself. */
  async open(
    id: TerminalID,
    prepare: () => Promise<Launch>,
    ended?: (failure: string | null) => Promise<unknown> | void,
  ): Promise<void> {
    if (this.#open.has(id)) return;
    const screen = Promise.resolve()
      .then(prepare)
      .then((launch) => Screen.open(launch, this.#runsFolder));
    const run = async (opened: Screen): Promise<void> => {
      this.emit('changed', (this.#started = [...this.#started, id]));
      const { exitCode } = await opened.ended;
      await ended?.(exitCode === 0 || entry.isEnding ? null : opened.lastLines);
    };
    const gone = screen
      .then(run)
      .catch(() => {})
      .then(() => {
        this.#open.delete(id);
        this.emit('changed', (this.#started = this.#started.filter((other) => other !== id)));
      });
    const entry = { screen, gone, isEnding: false };
    this.#open.set(id, entry);
    await screen;
  }

  /** A message for a terminal that has just ended is dropped. */
  async use(id: TerminalID, act: (screen: Screen) => void): Promise<void> {
    await this.#open.get(id)?.screen.then(act, () => {});
  }

  attach(id: TerminalID, columns: number, rows: number): Promise<void> {
    return this.use(id, (screen) => {
      screen.resize(columns, rows);
      screen.attach((data, isWhole) => this.emit('output', id, data, isWhole));
    });
  }

  detachAll(): void {
    for (const id of this.#open.keys()) void this.use(id, (screen) => screen.detach());
  }

  async end(...ids: TerminalID[]): Promise<void> {
    const ending = ids
      .flatMap((id) => this.#open.get(id) ?? [])
      .map(async (entry) => {
        entry.isEnding = true;
        await entry.screen.then(
          (screen) => screen.end(),
          () => {},
        );
        await entry.gone;
      });
    await Promise.all(ending);
  }

  endAll(): Promise<void> {
    return this.end(...this.#open.keys());
  }
}
