import type { CodeSource } from '../code/highlight/colouring.ts';
import { cutLongLine } from '../code/lines.ts';
import { type Code, type Container, languageOf } from './syntax/blocks.ts';
import type { Definitions } from './syntax/links.ts';
import { type Run, startsBlock } from './syntax/runs.ts';

/** A row's worth of code: few enough lines that redrawing the last row on every paint is cheap. */
const LINES_A_PIECE = 20;
const CHARACTERS_A_PIECE = 4000;

export interface CodePiece {
  readonly type: 'code';
  readonly block: CodeBlock;
  readonly from: number;
  readonly lines: readonly string[];
  readonly isLast: boolean;
}

export interface BlockPiece extends Run {
  readonly type: 'block';
  /** Its Markdown, up to where the next piece begins. */
  readonly source: string;
  readonly definitions: Definitions | undefined;
  /** More may be added to its last leaf. */
  readonly isGrowing: boolean;
  readonly isLast: boolean;
}

/** A row of the transcript. Its identity changes only when what it shows does. */
export type Piece = BlockPiece | CodePiece;

export const sourceOf = (piece: Piece): string =>
  piece.type === 'code' ? piece.lines.join('\n') : piece.source;

export const isFirstOfBlock = (piece: Piece): boolean =>
  piece.type === 'code' ? piece.from === 0 && piece.block.inherited === 0 : startsBlock(piece);

export const isLastOfBlock = (piece: Piece): boolean =>
  piece.isLast && (piece.type === 'block' || piece.block.path.length === 0);

/** A code block that grows by the line, cut into pieces. */
export class CodeBlock implements CodeSource {
  /** What follows the opening fence. */
  readonly info: string;
  readonly language: string;
  /** The lists and quotes around it, and how many of them began before it. */
  readonly path: readonly Container[];
  readonly inherited: number;
  /** As they are shown: a very long line is several. */
  readonly lines: string[] = [];
  isOpen = true;
  pieces: readonly CodePiece[] = [];

  #finishedText = '';
  #lastLine = '';
  #lastLineIndex = 0;

  constructor({ info, path }: Code, inherited: number) {
    this.info = info;
    this.language = languageOf(info);
    this.path = path;
    this.inherited = inherited;
  }

  get text(): string {
    return this.#finishedText + this.#lastLine;
  }

  /** Puts `text` in the place of the last line. */
  rewriteEnd(text: string): void {
    const unchanged = this.lines.length - 1;
    this.lines.length = this.#lastLineIndex;
    for (const line of text.split('\n')) {
      [this.#lastLine, this.#lastLineIndex] = [line, this.lines.length];
      for (const shown of cutLongLine(line)) this.lines.push(shown);
    }
    this.#finishedText += text.slice(0, text.length - this.#lastLine.length);
    this.#cutPieces(unchanged);
  }

  /** Brings the block to `text` if that keeps its finished lines, and with them their colours. */
  adopt(text: string, isOpen: boolean): boolean {
    if (!this.isOpen) return !isOpen && text === this.text;
    const losesLastLine = !isOpen && `${text}\n` === this.#finishedText;
    if (!losesLastLine && !text.startsWith(this.#finishedText)) return false;
    this.isOpen = isOpen;
    if (!losesLastLine) this.rewriteEnd(text.slice(this.#finishedText.length));
    else {
      [this.#finishedText, this.#lastLine, this.lines.length] = [text, '', this.#lastLineIndex];
      this.#cutPieces(this.lines.length);
    }
    return true;
  }

  #cutPieces(unchangedLines: number): void {
    // An open block's last line may be empty so far, or the start of its closing fence. Drawn, it would make the end jitter.
    const hidesLast = this.isOpen && this.lines.length > 1 && /^ {0,3}[`~]*$/.test(this.#lastLine);
    const shown = this.lines.length - Number(hidesLast);
    const pieces = this.pieces.slice(
      0,
      this.pieces.findLastIndex(({ from, lines }) => from + lines.length < unchangedLines) + 1,
    );
    const last = pieces.at(-1);
    for (let from = last ? last.from + last.lines.length : 0, to = from; from < shown; from = to) {
      for (let size = 0; to < shown && to - from < LINES_A_PIECE && size < CHARACTERS_A_PIECE; to++)
        size += this.lines[to]?.length ?? 0;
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
}
