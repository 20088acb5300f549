import type { MarkedToken, Tokens } from 'marked';
import type { CodeSource } from '../code/highlight/colouring.ts';

/** A row's worth of code: few enough lines that redrawing the last row on every paint is cheap. */
const LINES_A_PIECE = 20;

export interface CodePiece {
  readonly type: 'code';
  readonly block: CodeBlock;
  readonly from: number;
  readonly lines: readonly string[];
  readonly isLast: boolean;
}

/** A row of the transcript. Its identity changes only when what it shows does. */
export type Piece = { readonly type: 'block'; readonly token: MarkedToken } | CodePiece;

/** A diagram streams as code, and is one block from when its fence closes. */
export const isDiagram = (token: Tokens.Code): boolean => CodeBlock.languageOf(token) === 'mermaid';

/** A code block that grows by the line, cut into pieces. */
export class CodeBlock implements CodeSource {
  readonly language: string;
  readonly lines: string[] = [''];
  isOpen = true;
  pieces: readonly CodePiece[] = [];

  constructor(language: string) {
    this.language = language;
  }

  static languageOf({ lang = '' }: Tokens.Code): string {
    return /^[\w#+-]*/.exec(lang)?.[0].toLowerCase() ?? '';
  }

  get text(): string {
    return this.lines.join('\n');
  }

  /** Puts `text` in the place of the last line. */
  rewriteEnd(text: string): void {
    const first = this.lines.length - 1;
    text.split('\n').forEach((line, index) => (this.lines[first + index] = line));

    // An open block's last line has often only just begun. Drawn empty, it would make the block's end jitter.
    const shown =
      this.isOpen && this.lines.length > 1 && /^ {0,3}[`~]*$/.test(this.lines.at(-1) ?? '')
        ? this.lines.length - 1
        : this.lines.length;
    const pieces = this.pieces.slice(0, Math.floor(Math.max(0, first - 1) / LINES_A_PIECE));
    for (let from = pieces.length * LINES_A_PIECE; from < shown; from += LINES_A_PIECE) {
      const to = Math.min(shown, from + LINES_A_PIECE);
      pieces.push({
        type: 'code',
        block: this,
        from,
        lines: this.lines.slice(from, to),
        isLast: to === shown,
      });
    }
    this.pieces = pieces;
  }

  /** Brings the block to `text` if that keeps its finished lines, and with them their colours. */
  adopt(text: string, isOpen: boolean): boolean {
    if (!this.isOpen) return !isOpen && text === this.text;
    const finished = this.lines.slice(0, -1).join('\n');
    if (this.lines.length > 1 && !`${text}\n`.startsWith(`${finished}\n`)) return false;
    this.isOpen = isOpen;
    if (text.length === finished.length && this.lines.length > 1) this.lines.pop();
    this.rewriteEnd(
      text.slice(this.lines.slice(0, -1).reduce((length, line) => length + line.length + 1, 0)),
    );
    return true;
  }
}
