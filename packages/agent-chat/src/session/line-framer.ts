import { MAX_LINE_BYTES } from '../limits.ts';

// Every JavaScript runtime has this, but TypeScript declares it only with the DOM or Node.
declare const TextDecoder: new () => { decode(bytes?: Uint8Array, options?: { stream: boolean }): string };

const NEWLINE = 0x0a;

export interface LineListener {
  line(text: string): void;
  lineTooLong(bytes: number): void;
}

/** Cuts a byte stream into lines at 0x0A alone. It never goes back over what it holds. */
export class LineFramer {
  readonly #listener: LineListener;
  readonly #maxBytes: number;
  readonly #decoder = new TextDecoder();
  #pieces: Uint8Array[] = [];
  #length = 0;

  constructor(listener: LineListener, maxBytes = MAX_LINE_BYTES) {
    this.#listener = listener;
    this.#maxBytes = maxBytes;
  }

  /** Keeps references into `chunk`, which must not be reused. */
  push(chunk: Uint8Array): void {
    const last = chunk.lastIndexOf(NEWLINE);
    for (let start = 0; start <= last;) {
      const end = chunk.indexOf(NEWLINE, start);
      // Decoding many lines at once costs little more than decoding one.
      if (this.#length === 0 && last - start <= this.#maxBytes) {
        for (const line of this.#decoder.decode(chunk.subarray(start, last)).split('\n'))
          if (line) this.#listener.line(line);
        break;
      }
      this.#keep(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    if (last + 1 < chunk.length) this.#keep(chunk.subarray(last + 1));
  }

  /** Also call this when the stream ends, for a last line with no newline. */
  endLine(): void {
    const pieces = this.#pieces;
    const length = this.#length;
    this.#pieces = [];
    this.#length = 0;
    if (length > this.#maxBytes) this.#listener.lineTooLong(length);
    else if (length > 0) this.#listener.line(this.#decoder.decode(joined(pieces, length)));
  }

  #keep(piece: Uint8Array): void {
    this.#length += piece.length;
    if (this.#length <= this.#maxBytes) this.#pieces.push(piece);
    else this.#pieces = [];
  }
}

function joined(pieces: readonly Uint8Array[], length: number): Uint8Array | undefined {
  if (pieces.length === 1) return pieces[0];
  const whole = new Uint8Array(length);
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}
