import type { Links, MarkedToken, Tokens } from 'marked';
import { lex } from './lex.ts';
import { type Continuation, cutIntoParts, type Part, preambleOf } from './long-blocks.ts';
import { mend } from './mend.ts';
import { CodeBlock, isDiagram, type Piece } from './pieces.ts';

/** A fence at the margin, whose content can be taken as it comes. */
const PLAIN_FENCE = /^(`{3,}|~{3,}).*\n/;

/** The last part may yet turn out to be something else, and the one before it would then be the last. */
const PARTS_IN_TAIL = 2;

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
  #links = noLinks();
  #hasLinks = false;
  /** Set while the tail ends in an open fence. `lineStart` is where in the tail its unfinished line begins. */
  #fence: { readonly block: CodeBlock; readonly marker: string; lineStart: number } | null = null;
  /** Set while the tail begins partway through a long block. */
  #continuation: Continuation | null = null;
  #pieces: readonly Piece[] = [];

  /** Returns the same array when nothing has changed. */
  update(source: string, isFinal: boolean): readonly Piece[] {
    if (source === this.#source && isFinal === this.#isFinal) return this.#pieces;
    if (this.#isFinal || !source.startsWith(this.#source)) this.#reset();

    const hadCarriageReturn = this.#source.endsWith('\r');
    const added = source.slice(this.#source.length);
    this.#tail += (hadCarriageReturn ? added.replace(/^\n/, '') : added).replace(/\r\n?/g, '\n');
    const isOneParse = this.#source === '';
    this.#source = source;
    this.#isFinal = isFinal;

    if (isFinal || !this.#growFence()) this.#parseTail();
    // A link's definition may come after its use, in a block that was settled without it.
    if (isFinal && !isOneParse && this.#hasLinks) {
      this.#reset();
      return this.update(source, true);
    }
    return (this.#pieces = [...this.#settled, ...this.#tailPieces]);
  }

  #reset(): void {
    this.#source = this.#tail = '';
    this.#isFinal = this.#hasLinks = false;
    this.#settled = [];
    this.#tailPieces = [];
    this.#links = noLinks();
    this.#fence = this.#continuation = null;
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
    const all = { count: tokens.length, offset: this.#tail.length };
    const { count, offset } = this.#isFinal ? all : findSettled(tokens, this.#tail);
    const visible = tokens.filter(isVisible);
    const settledCount = tokens.slice(0, count).filter(isVisible).length;
    const growing = this.#isFinal ? undefined : visible.at(-1);
    // The same source can mean something else once there are link definitions.
    const hasLinks = Object.keys(links).length > 0;
    const known = hasLinks ? [] : this.#tailPieces;
    const continuation = this.#continuation;

    this.#hasLinks ||= hasLinks;
    this.#fence = null;
    this.#tail = this.#tail.slice(offset);
    if (offset > 0) this.#continuation = null;
    const pieces: Piece[] = [];
    let [settledPieces, growingFrom] = [0, 0];
    for (const [index, token] of visible.entries()) {
      const isGrowing = token === growing;
      growingFrom = pieces.length;
      if (token.type === 'code' && !(isDiagram(token) && (!isGrowing || isClosed(token)))) {
        for (const piece of this.#codePieces(token, known[pieces.length], isGrowing)) pieces.push(piece);
      } else {
        const shown = isGrowing && token.type !== 'code' ? mended(token, this.#tail, links) : [token];
        const parts = shown.flatMap((own, position) =>
          cutIntoParts(own, index === 0 && position === 0 ? continuation : null),
        );
        parts.forEach((part, position) =>
          pieces.push(blockPiece(part, !parts[position + 1]?.continues, known[pieces.length])),
        );
      }
      if (index < settledCount) settledPieces = pieces.length;
    }
    if (growing && this.#settleParts(growing, pieces.slice(growingFrom)))
      settledPieces = pieces.length - PARTS_IN_TAIL;
    for (const piece of pieces.slice(0, settledPieces)) this.#settled.push(piece);
    this.#tailPieces = pieces.slice(settledPieces);
    // Only from settled blocks: a definition in the tail may be half written.
    for (const token of tokens.slice(0, count)) if (token.type === 'def') this.#links[token.tag] ??= token;
  }

  /** Moves the tail up to the last parts of a long block that is still growing. */
  #settleParts(token: MarkedToken, pieces: readonly Piece[]): boolean {
    const first = pieces.length > PARTS_IN_TAIL ? pieces.at(-PARTS_IN_TAIL) : undefined;
    const start =
      first?.type === 'block' && first.continues ? this.#tail.lastIndexOf(token.raw.trimEnd()) : -1;
    if (first?.type !== 'block' || start === -1) return false;
    this.#tail = preambleOf(token) + this.#tail.slice(start + first.offset);
    this.#continuation = first.continues;
    return true;
  }

  #codePieces(token: Tokens.Code, known: Piece | undefined, isGrowing: boolean): readonly Piece[] {
    const [opening, marker] =
      (isGrowing && this.#tail.endsWith(token.raw) && PLAIN_FENCE.exec(token.raw)) || [];
    const content = token.raw.slice(opening?.length);
    const isOpen = marker !== undefined && !new RegExp(`^ {0,3}${marker}+[ \t]*$`, 'm').test(content);
    const language = CodeBlock.languageOf(token);
    const text = isOpen ? content : token.text;

    let block =
      known?.type === 'code' && known.from === 0 && known.block.language === language
        ? known.block
        : undefined;
    if (!block?.adopt(text, isOpen)) (block = new CodeBlock(language)).adopt(text, isOpen);
    if (isOpen) this.#fence = { block, marker, lineStart: this.#tail.lastIndexOf('\n') + 1 };
    return block.pieces;
  }
}

const isClosed = ({ raw }: Tokens.Code): boolean => /\n {0,3}(```+|~~~+)\s*$/.test(raw);

const noLinks = (): Links => Object.create(null) as Links;

function mended(token: MarkedToken, tail: string, links: Links): MarkedToken[] {
  // A token's `raw` does not keep trailing white space as it was.
  const ending = tail.slice(tail.trimEnd().length);
  const written = token.raw.trimEnd() + ending;
  const source =
    /\n.*\n/.test(ending) || !tail.endsWith(written) ? written : mend(written, token.type === 'paragraph');
  if (source === written) return [token];
  if (token.type === 'paragraph' && /^\p{L}[^\n[]*$/u.test(source))
    return [{ ...token, raw: source, text: source, tokens: [] }];

  return lex(source, links).tokens.filter((own) => isVisible(own) && own.type !== 'code');
}

function blockPiece(part: Part, isLast: boolean, known: Piece | undefined): Piece {
  const isKnown =
    known?.type === 'block' &&
    known.token.raw === part.token.raw &&
    known.token.type === part.token.type &&
    known.isLast === isLast;
  // A reused piece keeps its look, but not its place: the tail may have moved since.
  return isKnown ? Object.assign(known, { offset: part.offset }) : { ...part, type: 'block', isLast };
}

const isVisible = ({ type }: MarkedToken): boolean => type !== 'space' && type !== 'def';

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
