/** Laying out one enormous line can freeze the window, so it is shown as several. */
const MAX_LINE_LENGTH = 2000;

export function cutLongLine(line: string): string[] {
  if (line.length <= MAX_LINE_LENGTH) return [line];
  const pieces: string[] = [];
  let start = 0;
  while (line.length - start > MAX_LINE_LENGTH) {
    const splitsPair = (line.codePointAt(start + MAX_LINE_LENGTH - 1) ?? 0) > 0xff_ff;
    pieces.push(line.slice(start, (start += MAX_LINE_LENGTH + Number(splitsPair))));
  }
  return [...pieces, line.slice(start)];
}

/** An array of lines, or a stand-in that makes each when it is asked for. */
export interface Lines {
  readonly length: number;
  at(index: number): { readonly text: string } | undefined;
  /** The text of many lines at once, where that is faster than asking for each. */
  textBetween?(from: number, to: number): string;
}

/** A text's lines on screen. Only their offsets are kept, since there may be millions. */
export class DisplayLines implements Lines {
  readonly #text: string;
  readonly #starts: number[] = [];

  constructor(text: string) {
    this.#text = text;
    let start = 0;
    do {
      const next = text.indexOf('\n', start) + 1 || text.length;
      if (next - start <= MAX_LINE_LENGTH) this.#starts.push(start);
      else
        for (const { length } of cutLongLine(withoutLineEnd(text.slice(start, next)))) {
          this.#starts.push(start);
          start += length;
        }
      start = next;
    } while (start < text.length);
  }

  get length(): number {
    return this.#starts.length;
  }

  /** `continues` marks the rest of a line that was cut. */
  at(index: number): { text: string; continues: boolean } {
    const start = this.#starts[index] ?? 0;
    const text = withoutLineEnd(this.textBetween(index, index + 1));
    return { text, continues: start > 0 && this.#text[start - 1] !== '\n' };
  }

  textBetween(from: number, to: number): string {
    return this.#text.slice(this.#starts[from] ?? this.#text.length, this.#starts[to]);
  }
}

const withoutLineEnd = (line: string): string =>
  line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line;

export const textsOf = (lines: Lines, from = 0, to = lines.length): string[] =>
  Array.from({ length: Math.min(to, lines.length) - from }, (_, index) => lines.at(from + index)?.text ?? '');

const LANGUAGES: Record<string, string> = {
  h: 'c',
  hpp: 'cpp',
  cc: 'cpp',
  m: 'objective-c',
  htm: 'html',
  svg: 'xml',
  plist: 'xml',
  ex: 'elixir',
  exs: 'elixir',
  pl: 'perl',
};

/** The highlighter knows most languages by their extension, and a few by their file's name. */
export function languageOfPath(path: string): string {
  const extension = /[^./]*$/.exec(path)?.[0].toLowerCase() ?? '';
  return Object.hasOwn(LANGUAGES, extension) ? (LANGUAGES[extension] ?? '') : extension;
}
