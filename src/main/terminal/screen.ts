import type { TerminalExit } from '@parley/agent-chat';
import type { SerializeAddon } from '@xterm/addon-serialize';
import type { Terminal } from '@xterm/headless';
import { SCROLLBACK_LINES } from '../../preload/terminal.ts';
import { ProcessWatch } from './process-watch.ts';
import { PtyTerminal, type Launch } from './pty-terminal.ts';

/** The program waits while the window has this much of its output still to draw. */
const MAX_UNDRAWN_BYTES = 512 * 1024;

/** A busy UI redraws its spinner or its clock more often than this. */
const QUIET_MS = 1100;

/** An interactive program and what it has drawn, which a window can come back to. */
export class Screen {
  /** Resolves when all of the program's output is on the screen. */
  readonly ended: Promise<TerminalExit>;
  readonly #program: PtyTerminal;
  readonly #terminal: Terminal;
  readonly #serializer: SerializeAddon;
  readonly #watch = new ProcessWatch(
    () => this.#program.noteProcesses(),
    () => false,
  );
  #viewer: ((data: Uint8Array | string, isWhole: boolean) => void) | null = null;
  #lastOutputAt = 0;
  #undrawnBytes = 0;
  #wake = (): void => {};

  static async open(launch: Launch, runsFolder: string): Promise<Screen> {
    const [{ default: headless }, { SerializeAddon }, { Unicode11Addon }] = await Promise.all([
      import('@xterm/headless'),
      import('@xterm/addon-serialize'),
      import('@xterm/addon-unicode11'),
    ]);
    const terminal = new headless.Terminal({ allowProposedApi: true, scrollback: SCROLLBACK_LINES });
    const serializer = new SerializeAddon();
    for (const addon of [serializer, new Unicode11Addon()]) terminal.loadAddon(addon as never);
    terminal.unicode.activeVersion = '11';
    const env = { ...launch.env, TERM: 'xterm-256color', COLORTERM: 'truecolor' };
    const program = new PtyTerminal({ ...launch, env, isInteractive: true }, runsFolder);
    await program.start();
    return new Screen(program, terminal, serializer);
  }

  private constructor(program: PtyTerminal, terminal: Terminal, serializer: SerializeAddon) {
    this.#program = program;
    this.#terminal = terminal;
    this.#serializer = serializer;
    // A program may ask its terminal a question. A window answers if there is one.
    terminal.onData((answer) => this.#viewer || program.write(answer));
    this.ended = this.#follow();
  }

  /** The last words on the screen. */
  get lastLines(): string {
    const { active } = this.#terminal.buffer;
    const lines = Array.from({ length: this.#terminal.rows }, (_, row) => active.getLine(active.baseY + row));
    return lines
      .map((line) => (line?.isWrapped ? '' : ' ') + (line?.translateToString(true) ?? ''))
      .join('')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(-400);
  }

  get isDrawing(): boolean {
    return Date.now() - this.#lastOutputAt < QUIET_MS;
  }

  get pid(): number | undefined {
    return this.#program.pid;
  }

  attach(viewer: (data: Uint8Array | string, isWhole: boolean) => void): void {
    this.detach();
    this.#viewer = viewer;
    viewer(this.#serializer.serialize(), true);
  }

  detach(): void {
    this.#viewer = null;
    this.drawn(Infinity);
  }

  drawn(bytes: number): void {
    this.#undrawnBytes = Math.max(0, this.#undrawnBytes - bytes);
    if (this.#undrawnBytes < MAX_UNDRAWN_BYTES) this.#wake();
  }

  write(text: string): void {
    this.#program.write(text);
    if (text.includes('\r')) this.#watch.commandBegan();
  }

  resize(columns: number, rows: number): void {
    this.#terminal.resize(columns, rows);
    this.#program.resize(columns, rows);
  }

  async end(): Promise<void> {
    this.detach();
    await this.#program.terminate();
    await this.ended;
  }

  async #follow(): Promise<TerminalExit> {
    for await (const chunk of this.#program.rawStdout as AsyncIterable<Buffer>) {
      this.#lastOutputAt = Date.now();
      await new Promise<void>((resolve) =>
        // Passed on in the same step, so that a window that attaches gets each byte once.
        this.#terminal.write(chunk, () => {
          this.#undrawnBytes += this.#viewer ? chunk.length : 0;
          this.#viewer?.(new Uint8Array(chunk), false);
          if (this.#undrawnBytes < MAX_UNDRAWN_BYTES) resolve();
          else this.#wake = resolve;
        }),
      );
    }
    this.#watch.dispose();
    return this.#program.exit;
  }
}
