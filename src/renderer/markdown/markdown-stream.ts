import type { Links, MarkedToken, Tokens } from 'marked';
import { lex } from './lex.ts';
import { mend } from './mend.ts';
import { CodeBlock, type Piece } from './pieces.ts';

/** A fence at the margin, whose content can be taken as it comes. */
const PLAIN_FENCE = /^(`{3,}|~{3,}).*\n/;

/**
 * Markdown that is parsed as it grows. Blocks that can no longer change are settled and keep their
 * identity; only the tail after them is parsed again. The end result equals one parse of the whole.
 */
export class MarkdownStream {
  #source = '';
  #isFinal = false;
  #settled: Piece[] = [];
  #tail = '';
  #tailPieces: Piece[] = [];
  #links: Links = {};
  /** Set while the tail ends in an open fence. `lineStart` is where in the tail its unfinished line begins. */
  #fence: { readonly block: CodeBlock; readonly marker: string; lineStart: number } | null = null;
  #pieces: readonly Piece[] = [];

  /** Returns the same array when nothing has changed. */
  update(source: string, isFinal: boolean): readonly Piece[] {
    if (source === this.#source && isFinal === this.#isFinal) return this.#pieces;
    if (this.#isFinal || !source.startsWith(this.#source)) this.#reset();

    const hadCarriageReturn = this.#source.endsWith('\r');
    const added = source.slice(this.#source.length);
    this.#tail += (hadCarriageReturn ? added.replace(/^\n/, '') : added).replace(/\r\n?/g, '\n');
    const isOneParse = this.#settled.length === 0;
    this.#source = source;
    this.#isFinal = isFinal;

    if (isFinal || !this.#growFence()) this.#parseTail();
    // A link's definition may come after its use, in a block that was settled without it.
    if (isFinal && !isOneParse && Object.keys(this.#links).length > 0) {
      this.#reset();
      return this.update(source, true);
    }
    return (this.#pieces = [...this.#settled, ...this.#tailPieces]);
  }

  #reset(): void {
    [this.#source, this.#tail, this.#settled, this.#tailPieces, this.#links, this.#fence] = [
      '',
      '',
      [],
      [],
      {},
      null,
    ];
    this.#isFinal = false;
  }

  /** Adds to an open code block with no parsing at all, unless the new text might close it. */
  #growFence(): boolean {
    const fence = this.#fence;
    if (!fence) return false;
    const text = this.#tail.slice(fence.lineStart);
    if (text.includes(fence.marker)) return false;
    const before = this.#tailPieces.slice(0, -fence.block.pieces.length);
    fence.block.rewriteEnd(text);
    fence.lineStart += text.lastIndexOf('\n') + 1;
    this.#tailPieces = [...before, ...fence.block.pieces];
    return true;
  }

  #parseTail(): void {
    const { tokens, links } = lex(this.#tail, this.#links);
    const { count, offset } = this.#isFinal
      ? { count: tokens.length, offset: this.#tail.length }
      : findSettled(tokens, this.#tail);
    const known = this.#tailPieces.filter((piece) => piece.type === 'block' || piece.from === 0);
    const visible = tokens.filter(isVisible);
    const last = this.#isFinal ? undefined : visible.at(-1);

    this.#fence = null;
    this.#tail = this.#tail.slice(offset);
    this.#tailPieces = [];
    const settledCount = tokens.slice(0, count).filter(isVisible).length;
    for (const [index, token] of visible.entries()) {
      const pieces =
        token.type === 'code'
          ? this.#codePieces(token, known[index], token === last)
          : this.#blockPieces(token, known[index], token === last, links);
      for (const piece of pieces) (index < settledCount ? this.#settled : this.#tailPieces).push(piece);
    }
    // A definition in the tail may be half written.
    if (count > 0) this.#links = this.#isFinal ? links : { ...links };
  }

  #blockPieces(token: MarkedToken, known: Piece | undefined, isGrowing: boolean, links: Links): Piece[] {
    const mended = isGrowing && this.#tail.endsWith(token.raw) ? mend(token) : token.raw;
    const tokens =
      mended === token.raw
        ? [token]
        : lex(mended, links).tokens.filter(({ type }) => isVisible({ type }) && type !== 'code');
    return tokens.map((own) =>
      known?.type === 'block' && known.token.raw === own.raw && known.token.type === own.type
        ? known
        : { type: 'block', token: own },
    );
  }

  #codePieces(token: Tokens.Code, known: Piece | undefined, isGrowing: boolean): readonly Piece[] {
    const [opening, marker] =
      (isGrowing && this.#tail.endsWith(token.raw) && PLAIN_FENCE.exec(token.raw)) || [];
    const content = token.raw.slice(opening?.length);
    const isOpen = marker !== undefined && !new RegExp(`^ {0,3}${marker}+[ \t]*$`, 'm').test(content);
    const language = CodeBlock.languageOf(token);
    const text = isOpen ? content : token.text;

    let block = known?.type === 'code' && known.block.language === language ? known.block : undefined;
    if (!block?.adopt(text, isOpen)) (block = new CodeBlock(language)).adopt(text, isOpen);
    if (isOpen) this.#fence = { block, marker, lineStart: this.#tail.lastIndexOf('\n') + 1 };
    return block.pieces;
  }
}

const isVisible = ({ type }: Pick<MarkedToken, 'type'>): boolean => type !== 'space' && type !== 'def';

/**
 * Finds the last block that follows a blank line and whose first line is whole. Until then even
 * its kind is in doubt: "2" after a list is a paragraph, and "2." is the list's next item.
 */
function findSettled(tokens: readonly MarkedToken[], text: string): { count: number; offset: number } {
  let offset = text.length;
  for (let count = tokens.length - 1; count > 0; count--) {
    const { raw = '', type } = tokens[count] ?? {};
    offset -= raw.length;
    if (!text.startsWith(raw, offset)) break;
    if (type !== 'space' && text.startsWith('\n\n', offset - 2) && text.includes('\n', offset))
      return { count, offset };
  }
  return { count: 0, offset: 0 };
}
