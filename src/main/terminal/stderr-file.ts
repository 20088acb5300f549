import {
  closeSync,
  fstatSync,
  type FSWatcher,
  ftruncateSync,
  openSync,
  readSync,
  rmSync,
  watch,
} from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

const TAIL_BYTES = 4096;
/** A larger file is emptied once it has been read. The program appends, so it then writes from the start again. */
export const MAX_STDERR_BYTES = 1024 * 1024;
/** At most this much is read, this often. Of a program that writes faster, only the latest is passed on. */
const READ_BYTES = 256 * 1024;
const READ_INTERVAL_MS = 20;

/** The file that takes a program's stderr, followed as it grows. */
export class StderrFile {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #onData: (bytes: Uint8Array) => void;
  #watcher: FSWatcher | null = null;
  #timer: NodeJS.Timeout | undefined;
  #position = 0;
  #tail = Buffer.alloc(0);

  constructor(path: string, onData: (bytes: Uint8Array) => void) {
    this.#path = path;
    this.#onData = onData;
    this.#descriptor = openSync(path, 'w+');
    this.#follow();
  }

  /** Removes the file, and returns its end as plain text. */
  close(): string {
    this.#watcher?.close();
    clearTimeout(this.#timer);
    this.#read();
    closeSync(this.#descriptor);
    rmSync(this.#path, { force: true });
    return stripVTControlCharacters(this.#tail.toString()).trim();
  }

  /** Polls while there is output, since a watcher would report every write, and watches while there is none. */
  #follow(): void {
    this.#watcher?.close();
    if (this.#read()) {
      this.#timer = setTimeout(() => this.#follow(), READ_INTERVAL_MS);
      return;
    }
    // A watcher that fails costs only timeliness: `close` reads what is left.
    this.#watcher = watch(this.#path, () => this.#follow()).on('error', () => {});
    if (fstatSync(this.#descriptor).size !== this.#position) this.#follow();
  }

  /** Returns whether there was anything new. */
  #read(): boolean {
    const { size } = fstatSync(this.#descriptor);
    // A program that opens /dev/stderr anew may have emptied the file itself.
    const start = Math.max(size < this.#position ? 0 : this.#position, size - READ_BYTES);
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    const bytes = buffer.subarray(0, readSync(this.#descriptor, buffer, 0, READ_BYTES, start));
    this.#position = start + bytes.length;
    if (this.#position > MAX_STDERR_BYTES) ftruncateSync(this.#descriptor, (this.#position = 0));
    this.#tail = Buffer.concat([this.#tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.#onData(bytes);
    return bytes.length > 0;
  }
}
