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

/** One line on screen. */
export interface DisplayLine {
  readonly text: string;
  /** Counting from zero. Null for the rest of a line that was cut. */
  readonly number: number | null;
}

export function displayLines(text: string): DisplayLine[] {
  const lines: DisplayLine[] = [];
  const whole = text.split(/\r?\n/);
  if (whole.length > 1 && whole.at(-1) === '') whole.pop();
  whole.forEach((line, number) => {
    for (const [index, piece] of cutLongLine(line).entries())
      lines.push({ text: piece, number: index === 0 ? number : null });
  });
  return lines;
}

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
