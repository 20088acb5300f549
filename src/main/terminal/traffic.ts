import { LineFramer } from '@parley/agent-chat';
import type { TrafficLine } from '../../preload/contract.ts';
import type { Tap } from './pty-terminal.ts';

const MAX_LINES = 1000;
const MAX_LINE_BYTES = 256 * 1024;
const MAX_CHARACTERS = 4 * 1024 * 1024;

/** The last lines between Parley and a chat's agent, for the Stream Inspector. Kept in memory only. */
export class Traffic {
  #lines: TrafficLine[] = [];
  #characters = 0;
  #count = 0;

  /** Lines newer than `number`, and the number of the oldest one that is still kept. */
  since(number: number): { lines: TrafficLine[]; oldest: number } {
    return { lines: this.#lines.filter((line) => line.number > number), oldest: this.#lines[0]?.number ?? 0 };
  }

  clear(): void {
    this.#lines = [];
    this.#characters = 0;
  }

  /** A tap for one process. */
  tap(): Tap {
    const framer = (source: TrafficLine['source']): LineFramer =>
      new LineFramer(
        {
          line: (text) => this.#add(source, text),
          lineTooLong: (bytes) => this.#add(source, JSON.stringify({ type: 'too long to keep', bytes })),
        },
        MAX_LINE_BYTES,
      );
    const [stdin, stdout, stderr] = [framer('stdin'), framer('stdout'), framer('stderr')];
    return {
      stdin: (text) => stdin.push(Buffer.from(text)),
      stdout: (bytes) => stdout.push(bytes),
      stderr: (bytes) => stderr.push(bytes),
      close() {
        stdout.endLine();
        stderr.endLine();
      },
    };
  }

  #add(source: TrafficLine['source'], text: string): void {
    this.#lines.push({ number: ++this.#count, at: Date.now(), source, text });
    this.#characters += text.length;
    while (this.#lines.length > MAX_LINES || this.#characters > MAX_CHARACTERS)
      this.#characters -= this.#lines.shift()?.text.length ?? 0;
  }
}
