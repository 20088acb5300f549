import { type BlockPiece, CodeBlock, type Piece } from './pieces.ts';
import type { Code, Leaf } from './syntax/blocks.ts';
import { type Definitions, withDefinitions } from './syntax/links.ts';
import { parseBlocks } from './syntax/parse-blocks.ts';
import type { Resume } from './syntax/resume.ts';
import { hasOwnRows, type Run, runsOf, startsBlock } from './syntax/runs.ts';
import { withoutBareMarks, withoutTableStart } from './syntax/unfinished.ts';

interface OpenFence extends NonNullable<Code['openFence']> {
  readonly block: CodeBlock;
  /** Where in the tail the unfinished line begins. */
  lineStart: number;
}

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
  /** Set while the tail begins partway through a long block. */
  #resume: Resume | undefined;
  /** Only from settled blocks: a definition in the tail may be half written. */
  #definitions: Definitions | undefined;
  #fence: OpenFence | undefined;
  #pieces: readonly Piece[] = [];

  /** Returns the same array when nothing has changed. */
  update(source: string, isFinal: boolean): readonly Piece[] {
    if (source === this.#source && isFinal === this.#isFinal) return this.#pieces;
    if (this.#isFinal || !source.startsWith(this.#source)) this.#reset();

    const hadCarriageReturn = this.#source.endsWith('\r');
    const added = source.slice(this.#source.length);
    this.#tail += (hadCarriageReturn ? added.replace(/^\n/, '') : added).replace(/\r\n?/g, '\n');
    this.#source = source;
    this.#isFinal = isFinal;

    if (isFinal || !this.#growFence()) this.#parseTail();
    // A link's definition may come after its use, in a block that was settled without it.
    if (isFinal && this.#definitions)
      this.#settled = this.#settled.map((piece) =>
        piece.type === 'block' ? { ...piece, definitions: this.#definitionsFor(piece.source) } : piece,
      );
    return (this.#pieces = [...this.#settled, ...this.#tailPieces]);
  }

  #reset(): void {
    this.#source = this.#tail = '';
    this.#settled = [];
    this.#tailPieces = [];
    this.#fence = this.#resume = this.#definitions = undefined;
  }

  #definitionsFor(source: string): Definitions | undefined {
    return source.includes('[') ? this.#definitions : undefined;
  }

  /** Adds to an open code block with no parsing at all, unless the new text might close it. */
  #growFence(): boolean {
    if (!this.#fence) return false;
    const { block, marker, indent, lineStart } = this.#fence;
    const text = this.#tail.slice(lineStart);
    const lines = text.split('\n');
    const isInside = (line: string, index: number): boolean =>
      line.startsWith(indent) ||
      (index === lines.length - 1 ? indent.startsWith(line) : line === indent.trimEnd());
    if (text.includes(marker) || !lines.every(isInside)) return false;
    const before = this.#tailPieces.slice(0, -block.pieces.length);
    block.rewriteEnd(indent === '' ? text : lines.map((line) => line.slice(indent.length)).join('\n'));
    this.#fence.lineStart += text.lastIndexOf('\n') + 1;
    this.#tailPieces = [...before, ...block.pieces];
    return true;
  }

  #parseTail(): void {
    const { text, leaves } = this.#isFinal
      ? { text: this.#tail, leaves: parseBlocks(this.#tail, false, this.#resume) }
      : parseGrowing(this.#tail, this.#resume);
    const runs = runsOf(leaves, this.#resume?.inherited ?? 0);
    const settledCount = this.#isFinal ? runs.length : countSettled(runs, text);
    const settledLeaves = runs.slice(0, settledCount).flatMap((run) => run.leaves);
    this.#definitions = withDefinitions(this.#definitions, settledLeaves);

    const known = this.#tailPieces;
    this.#tailPieces = [];
    let count = 0;
    for (const [index, run] of runs.entries()) {
      const pieces = this.#piecesOf(run, runs[index + 1], text, known[count]);
      for (const piece of pieces) (index < settledCount ? this.#settled : this.#tailPieces).push(piece);
      count += pieces.length;
    }

    const first = runs[settledCount];
    if (first && settledCount > 0) {
      this.#tail = this.#tail.slice(first.leaves[0].start);
      this.#resume = startsBlock(first) ? undefined : { leaf: first.leaves[0], inherited: first.inherited };
    }
    this.#fence = this.#openFence(leaves.at(-1));
  }

  #openFence(leaf: Leaf | undefined): OpenFence | undefined {
    const piece = this.#tailPieces.at(-1);
    if (leaf?.type !== 'code' || !leaf.openFence || piece?.type !== 'code') return undefined;
    // Until there is code, the last line may be the fence's own. After a bare `>`, a space may or may not be code.
    if (leaf.text === '' || leaf.openFence.indent.endsWith('>')) return undefined;
    return { ...leaf.openFence, block: piece.block, lineStart: this.#tail.lastIndexOf('\n') + 1 };
  }

  #piecesOf(run: Run, next: Run | undefined, text: string, known: Piece | undefined): readonly Piece[] {
    const [first] = run.leaves;
    if (first.type === 'code' && hasOwnRows(first)) return codePieces(first, run.inherited, known);
    const source = text.slice(first.start, next?.leaves[0].start);
    const piece: BlockPiece = {
      ...run,
      type: 'block',
      source,
      definitions: this.#definitionsFor(source),
      isGrowing: !this.#isFinal && !next && !source.endsWith('\n\n'),
      isLast: !next || startsBlock(next),
    };
    return [known?.type === 'block' && looksSame(known, piece) ? known : piece];
  }
}

/** Parses a text that is still being written, less what is so far only the start of a block. */
function parseGrowing(whole: string, resume: Resume | undefined): { text: string; leaves: Leaf[] } {
  const leaves = parseBlocks(whole, true, resume);
  const last = leaves.at(-1);
  const isVerbatim = (last?.type === 'code' || last?.type === 'maths') && whole.includes('\n', last.start);
  if (isVerbatim) return { text: whole, leaves };
  const text = withoutBareMarks(last?.type === 'table' ? whole : withoutTableStart(whole));
  return { text, leaves: text === whole ? leaves : parseBlocks(text, true, resume) };
}

/**
 * The last run may yet turn out to be part of the one before: "2" after a list is a paragraph, and "2." is the list's
 * next item. That is ruled out once its first line is whole, if it follows a blank line or either of them is code.
 */
function countSettled(runs: readonly Run[], text: string): number {
  const [previous, last] = [runs.at(-2), runs.at(-1)];
  if (!previous || !last) return 0;
  const { start } = last.leaves[0];
  const isApart =
    (startsBlock(last) && text.endsWith('\n\n', start)) ||
    [previous, last].some(({ leaves }) => hasOwnRows(leaves[0]));
  return runs.length - (isApart && text.includes('\n', start) ? 1 : 2);
}

function codePieces(code: Code, inherited: number, known: Piece | undefined): readonly Piece[] {
  const isOpen = code.openFence !== undefined;
  let block =
    known?.type === 'code' && known.from === 0 && known.block.info === code.info ? known.block : undefined;
  if (block?.path.length !== code.path.length || !block.adopt(code.text, isOpen))
    (block = new CodeBlock(code, inherited)).adopt(code.text, isOpen);
  return block.pieces;
}

/** What follows a piece can change what its source means, as when a formula is never closed. */
const looksSame = (a: BlockPiece, b: BlockPiece): boolean =>
  a.source === b.source &&
  a.isGrowing === b.isGrowing &&
  a.isLast === b.isLast &&
  a.definitions === b.definitions &&
  a.leaves.length === b.leaves.length &&
  a.leaves.every((leaf, index) => kindOf(leaf) === kindOf(b.leaves[index]));

const kindOf = (leaf: Leaf | undefined): string | undefined =>
  leaf?.type === 'code' && leaf.openFence ? 'open code' : leaf?.type;
