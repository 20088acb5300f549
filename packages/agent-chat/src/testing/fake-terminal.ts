import type { TerminalExit, TerminalSession } from '../session/terminal-session.ts';

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

/** A terminal whose program is the test. */
export class FakeTerminal implements TerminalSession {
  readonly written: string[] = [];
  readonly rawStdout = this.#chunks();

  readonly #exit = Promise.withResolvers<TerminalExit>();
  readonly exit = this.#exit.promise;
  #next = Promise.withResolvers<{ bytes: Uint8Array; read: () => void } | null>();

  async start(): Promise<void> {}

  write(text: string): void {
    this.written.push(text);
  }

  async terminate(): Promise<void> {
    this.end({ exitCode: 143 });
  }

  /** Resolves when the reader has dealt with the bytes. */
  print(bytes: Uint8Array | string): Promise<void> {
    return new Promise((read) =>
      this.#next.resolve({ bytes: typeof bytes === 'string' ? utf8(bytes) : bytes, read }),
    );
  }

  end(exit: Partial<TerminalExit>): void {
    this.#next.resolve(null);
    this.#exit.resolve({ exitCode: 0, signal: null, stderrTail: '', ...exit });
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    for (let chunk = await this.#next.promise; chunk; chunk = await this.#next.promise) {
      this.#next = Promise.withResolvers();
      yield chunk.bytes;
      chunk.read();
    }
  }
}
