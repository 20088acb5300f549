/* oxlint-disable no-control-regex -- control characters are what this file reads */

/** How far the cursor can go back. Longer lines and longer output are kept whole, but cannot be overwritten. */
const COLUMNS = 4096;
const ROWS = 200;
const TAB_WIDTH = 8;

/** Text, a control sequence, a string such as a title or a link, another escape, or a control character. */
const TOKEN =
  /([^\0-\x1f\x7f]+)|\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[^]/g;
/** An escape that the next piece of output may finish. */
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)$/;
const MAX_ESCAPE_LENGTH = 4096;

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
const WIDE = /[\p{Emoji_Presentation}\p{Script=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/u;

interface Row {
  /** A tab or a wide character is followed by an empty string for each further column that it covers. */
  readonly cells: string[];
  /** The next row goes on with the same line. */
  isWrapped: boolean;
}

/**
 * Turns a program's output into the text that a terminal would be left showing.
 * Not xterm.js, which turns tabs into spaces and needs a full row of memory for every line.
 */
export class TextScreen {
  #rows: Row[] = [];
  #y = 0;
  #x = 0;
  #saved = { x: 0, y: 0 };
  #unfinished = '';
  #scrolledOff = '';

  /** Returns the text that can no longer change. */
  write(output: string): string {
    const text = this.#unfinished + output;
    this.#unfinished = UNFINISHED.exec(text.slice(-MAX_ESCAPE_LENGTH))?.[0] ?? '';
    const whole = text.slice(0, text.length - this.#unfinished.length);
    for (const [token, printable, parameters = '', action] of whole.matchAll(TOKEN)) {
      if (printable) for (const character of printable) this.#print(character);
      else if (action) this.#sequence(action, parameters);
      else this.#control(token);
    }
    const settled = this.#scrolledOff;
    this.#scrolledOff = '';
    return settled;
  }

  /** The text that `write` has not yet returned. */
  get rest(): string {
    return this.#rows.map(textOf).join('');
  }

  get #row(): Row {
    while (this.#rows.length <= this.#y) this.#rows.push(emptyRow());
    return this.#rows[this.#y] as Row;
  }

  #print(character: string): void {
    const isASCII = character < '\x80';
    const { cells } = this.#row;
    if (isASCII || !ZERO_WIDTH.test(character) || this.#x === 0 || this.#x > cells.length)
      return this.#put(character, !isASCII && WIDE.test(character) ? 2 : 1);
    const base = startOfCharacter(cells, this.#x - 1);
    // Marks without end must not grow one cell without end.
    if ((cells[base] ?? '').length > TAB_WIDTH) this.#put(character, 1);
    else cells[base] += character;
  }

  #put(character: string, width: number): void {
    if (this.#x + width > COLUMNS) {
      this.#row.isWrapped = true;
      this.#newLine();
    }
    const { cells } = this.#row;
    if (this.#x < cells.length) blank(cells, this.#x, this.#x + width);
    while (cells.length < this.#x) cells.push(' ');
    for (let column = 0; column < width; column++) cells[this.#x++] = column === 0 ? character : '';
  }

  #newLine(): void {
    this.#x = 0;
    if (this.#y < ROWS - 1) this.#y++;
    else {
      this.#scrolledOff += textOf(this.#rows.shift() ?? emptyRow());
      this.#saved.y--;
    }
  }

  #moveTo(x: number, y: number): void {
    this.#x = Math.max(0, Math.min(x, COLUMNS - 1));
    this.#y = Math.max(0, Math.min(y, ROWS - 1));
  }

  #control(token: string): void {
    const [x, y] = [this.#x, this.#y];
    if (token === '\n' || token === '\v' || token === '\f') this.#newLine();
    else if (token === '\r') this.#x = 0;
    else if (token === '\b') this.#moveTo(x - 1, y);
    else if (token === '\x1bM') this.#moveTo(x, y - 1);
    else if (token === '\x1b7') this.#sequence('s', '');
    else if (token === '\x1b8') this.#sequence('u', '');
    else if (token === '\x1bc') for (const action of 'HJ') this.#sequence(action, '');
    else if (token === '\t') {
      const width = TAB_WIDTH - (x % TAB_WIDTH);
      if (x < this.#row.cells.length) this.#moveTo(x + width, y);
      else this.#put(token, width);
    }
  }

  #sequence(action: string, parameters: string): void {
    if (/[^\d;]/.test(parameters)) return;
    const [first = 0, second = 0] = parameters.split(';').map(Number);
    const [x, y, count] = [this.#x, this.#y, Math.min(first || 1, COLUMNS)];
    switch (action) {
      case 'A':
        return this.#moveTo(x, y - count);
      case 'B':
        return this.#moveTo(x, y + count);
      case 'C':
        return this.#moveTo(x + count, y);
      case 'D':
        return this.#moveTo(x - count, y);
      case 'E':
        return this.#moveTo(0, y + count);
      case 'F':
        return this.#moveTo(0, y - count);
      case 'G':
        return this.#moveTo(count - 1, y);
      case 'H':
      case 'f':
        return this.#moveTo(second - 1, count - 1);
      case 'J':
        return this.#eraseInScreen(first);
      case 'K':
        return this.#eraseInLine(first);
      case 'X':
        return blank(this.#row.cells, x, x + count);
      case 's':
        return void (this.#saved = { x, y });
      case 'u':
        return this.#moveTo(this.#saved.x, this.#saved.y);
    }
  }

  /** Mode 0 erases after the cursor, 1 before it, and 2 both. */
  #eraseInLine(mode: number): void {
    const row = this.#row;
    if (mode === 1) return blank(row.cells, 0, this.#x + 1);
    const from = mode === 0 ? this.#x : 0;
    blank(row.cells, from, from + 1);
    row.cells.splice(from);
    row.isWrapped = false;
  }

  #eraseInScreen(mode: number): void {
    if (mode > 2) return;
    this.#eraseInLine(mode);
    if (mode !== 1) this.#rows.splice(this.#y + 1);
    if (mode !== 0) for (const { cells } of this.#rows.slice(0, this.#y)) cells.splice(0);
  }
}

const emptyRow = (): Row => ({ cells: [], isWrapped: false });

const textOf = ({ cells, isWrapped }: Row): string => cells.join('') + (isWrapped ? '' : '\n');

function startOfCharacter(cells: readonly string[], column: number): number {
  let start = column;
  while (cells[start] === '') start--;
  return start;
}

/** Also blanks the rest of a tab or wide character that lies partly in the range. */
function blank(cells: string[], from: number, to: number): void {
  let end = to;
  while (cells[end] === '') end++;
  cells.fill(' ', startOfCharacter(cells, from), end);
}
