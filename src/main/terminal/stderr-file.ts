import { closeSync, type FSWatcher, openSync, readSync, rmSync, watch } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

const TAIL_BYTES = 4096;
const READ_BYTES = 64 * 1024;

/** The file that takes a program's stderr, followed as it grows. */
export class StderrFile {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #watcher: FSWatcher;
  readonly #onData: (bytes: Uint8Array) => void;
  #tail = Buffer.alloc(0);

  constructor(path: string, onData: (bytes: Uint8Array) => void) {
    this.#path = path;
    this.#onData = onData;
    this.#descriptor = openSync(path, 'w+');
    // A watcher that fails costs only timeliness: `close` reads what is left.
    this.#watcher = watch(path, () => this.#read()).on('error', () => {});
  }

  /** Removes the file, and returns its end as plain text. */
  close(): string {
    this.#watcher.close();
    this.#read();
    closeSync(this.#descriptor);
    rmSync(this.#path, { force: true });
    return stripVTControlCharacters(this.#tail.toString()).trim();
  }

  #read(): void {
    for (let count = READ_BYTES; count === READ_BYTES;) {
      const buffer = Buffer.allocUnsafe(READ_BYTES);
      count = readSync(this.#descriptor, buffer);
      const bytes = buffer.subarray(0, count);
      this.#tail = Buffer.concat([this.#tail, bytes]).subarray(-TAIL_BYTES);
      this.#onData(bytes);
    }
  }
}
