// Stricter than CommonMark about marks that belong to a name, a glob or a sum, and more lenient in scripts with no spaces.
import { type Inline, joined, type Text } from './inlines.ts';

/** Older marks than these stay text, which bounds both the search for a pair and the nesting. */
const MAX_OPEN_MARKS = 12;

/** Scripts in which emphasis begins and ends with no space: there is none between words, or particles attach to them. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}\p{sc=Arabic}\p{sc=Hebrew}]/u;
const WORD = /[\p{L}\p{N}\p{M}]/u;
const ENDS_OPERAND = /[\p{L}\p{N}\p{M})\]}]/u;
const STARTS_OPERAND = /[\p{L}\p{N}([{$]/u;
/** A mark right after one of these is part of a pattern or an expression. */
const CODE_PUNCTUATION = /[\\.^=$%+?@#&<]/;

/** A run of `*`, `_` or `~` in a source. */
interface Mark {
  readonly character: string;
  readonly start: number;
  readonly end: number;
  /** The characters on either side, or a space at the text's edge. */
  readonly before: string;
  readonly after: string;
}

interface Opener extends Mark {
  /** Holds the marks that are not yet used. */
  readonly node: Text;
  readonly index: number;
}

function markAt(source: string, start: number, end: number): Mark {
  const before = Array.from(source.slice(Math.max(0, start - 2), start)).at(-1) ?? ' ';
  const [after = ' '] = source.slice(end, end + 2);
  return { character: source.charAt(start), start, end, before, after };
}

const isSingle = ({ start, end }: Mark): boolean => end - start === 1;
const isUnspaced = ({ character, before, after }: Mark): boolean =>
  character !== '_' && UNSPACED.test(before + after);

const NAME = String.raw`(?:[a-z\d]+(?:_[a-z\d]+|[A-Z][a-z]+)*|[A-Z\d]+(?:_[A-Z\d]+)*)`;
const [BEFORE_DUNDER_END, AFTER_DUNDER_START] = [new RegExp(`__${NAME}$`), new RegExp(`^${NAME}__`)];

/** How far to look on either side of a mark. */
const CONTEXT_LENGTH = 40;

function textAround({ start, end }: Mark, source: string): Record<'left' | 'right', string> {
  return {
    left: source.slice(Math.max(0, start - CONTEXT_LENGTH), start),
    right: source.slice(end, end + CONTEXT_LENGTH),
  };
}

function isLiteralUnderscore(mark: Mark, source: string): boolean {
  const { left, right } = textAround(mark, source);
  // `__init__`
  if (mark.end - mark.start === 2) return BEFORE_DUNDER_END.test(left) || AFTER_DUNDER_START.test(right);
  // `src/_private_`
  if (/[/\\]_\w+$/.test(left)) return true;
  // `_app.js`, `x_{i}`, `_/index` and `x_\alpha`
  if (/^(?:[a-z]*\.[a-z]|[{/]|\\\S)/.test(right)) return true;
  // `mul_(2)`
  return mark.after === '(' && WORD.test(mark.before);
}

/** Marks that plainly belong to a name, a glob, a sum or a Python signature. */
function isLiteral(mark: Mark, source: string): boolean {
  if (mark.character === '_') return isLiteralUnderscore(mark, source);
  const { before, after } = mark;
  const { left, right } = textAround(mark, source);
  const isParameter = /^(?:kw)?args\b(?!\*)/.test(right);
  const isPathSegment = before === '/' && after === '/';
  if (isParameter || isPathSegment) return true;
  if (!isSingle(mark)) {
    // `x**2` and `(a)**(b)`
    const isPower = /[\p{L}\d)]\d|\)\(/u.test(before + after) && !isUnspaced(mark);
    const startsGlob = /^\/\*(?!\*)/.test(right) && !WORD.test(before);
    return isPower || startsGlob;
  }
  // `*.js`, `*_test.go` and `*.spec.*`
  const isInGlob = /^(?:\.[a-z{]|_[a-z]+\.)/.test(right) || /\*\.\w+\.$/.test(left);
  const isInAssignment = /= ?[\p{L}\d*+/()-]+$/u.test(left);
  return isInGlob || isInAssignment;
}

function canOpen(mark: Mark, source: string): boolean {
  const { character, before, after, start } = mark;
  const isAtEndOfWord = /[\s)\]},;，。、；）」]/.test(after);
  const isQuoted = before === after && /["']/.test(before);
  // A slash may also part two emphasised words.
  const isInPath = before === '/' && !source.endsWith('*/', start);
  if (isAtEndOfWord || isQuoted || isInPath) return false;
  if (isUnspaced(mark)) return !isSingle(mark) || !/[\d=]/.test(before + after);
  if (character === '_' || isSingle(mark))
    return !ENDS_OPERAND.test(before) && !CODE_PUNCTUATION.test(before);
  // As in "un**believ**able", unlike in "a**b**c".
  if (WORD.test(before)) return /^\p{L}{2,}[*~]{2}(?![*~\d])/u.test(textAround(mark, source).right);
  return !/[)\]}\\^$]/.test(before);
}

function canClose(mark: Mark): boolean {
  const { character, before, after } = mark;
  const isAtStartOfWord = /[\s([{]/.test(before);
  const startsListedGlob = /[,，、]\//.test(before + after);
  if (isAtStartOfWord || startsListedGlob) return false;
  if (character === '_') return !WORD.test(after);
  if (!isSingle(mark)) return true;
  if (isUnspaced(mark)) return !/\d/.test(after);
  const endsPattern = /[/\\^=-]/.test(before);
  const isProduct = ENDS_OPERAND.test(before) && STARTS_OPERAND.test(after);
  return !endsPattern && !isProduct && !/\w/.test(after);
}

function isEmphasis(opener: Mark, closer: Mark, source: string): boolean {
  const content = source.slice(opener.end, closer.start);
  if (opener.character === '_') return true;
  if (isSingle(opener)) return !/^[./-]/.test(content);
  // Globs, unlike "**src/**" and "**/help**".
  if ([opener.before, opener.after].includes('/') && closer.before === '/') return false;
  // As in "**A**pplication", unlike in "**kwargs and x**2".
  const isInWord = !isUnspaced(closer) && WORD.test(closer.before) && WORD.test(closer.after);
  return !isInWord || (!/\s/.test(content) && !/\d/.test(closer.after));
}

function emphasised(character: string, count: number, children: Inline[]): Inline {
  if (character === '~') return { type: 'del', children };
  if (count === 3) return { type: 'em', children: [{ type: 'strong', children }] };
  return { type: count === 2 ? 'strong' : 'em', children };
}

/** Gathers a sequence of nodes, pairing the marks among them. */
export class EmphasisBuilder {
  readonly #source: string;
  readonly #isGrowing: boolean;
  readonly #nodes: Inline[] = [];
  #openers: Opener[] = [];

  constructor(source: string, isGrowing: boolean) {
    this.#source = source;
    this.#isGrowing = isGrowing;
  }

  add(node: Inline): void {
    this.#nodes.push(node);
  }

  addMark(start: number, end: number): void {
    const mark = markAt(this.#source, start, end);
    const node: Text = { type: 'text', text: this.#source.slice(start, end) };
    const isMarkup =
      (mark.character === '~' ? end - start === 2 : end - start <= 3) && !isLiteral(mark, this.#source);
    // An underscore at the very end may be the middle of a name.
    const isInDoubt = this.#isGrowing && mark.character === '_' && end === this.#source.length;
    if (isMarkup && !isInDoubt && canClose(mark)) this.#close(mark, node);
    if (isMarkup && node.text !== '' && canOpen(mark, this.#source))
      this.#openers = [
        ...this.#openers.slice(1 - MAX_OPEN_MARKS),
        { ...mark, node, index: this.#nodes.length },
      ];
    this.#nodes.push(node);
  }

  /** In a text that is still being written, bold that has begun is drawn as bold already. */
  finish(): Inline[] {
    for (const opener of this.#isGrowing ? this.#openers.toReversed() : []) {
      const rest = this.#source.slice(opener.end);
      if (opener.character === '_' || /^(?:[./]|k(?:w|$)|opt)/.test(rest)) continue;
      if (isSingle(opener)) {
        // It may as well be a pointer, so it waits for the end of its first word and then shows as written.
        if (/^\p{L}{1,20}$/u.test(rest)) this.#nodes.length = opener.index;
        continue;
      }
      const last = this.#nodes.at(-1);
      if (last?.type === 'text' && last.text === opener.character) this.#nodes.pop();
      this.#wrap(opener, opener.node.text.length);
    }
    return joined(this.#nodes);
  }

  #close(closer: Mark, node: Text): void {
    while (node.text !== '') {
      const position = this.#openers.findLastIndex((opener) => {
        const lengths = [opener.node.text.length, node.text.length];
        return opener.character === closer.character && (lengths[0] === lengths[1] || lengths.includes(3));
      });
      const opener = this.#openers[position];
      if (!opener) return;
      if (!isEmphasis(opener, closer, this.#source)) return void this.#openers.splice(position, 1);
      const count = Math.min(opener.node.text.length, node.text.length);
      this.#wrap(opener, count);
      node.text = node.text.slice(count);
      this.#openers.length = opener.node.text === '' ? position : position + 1;
    }
  }

  #wrap({ character, node, index }: Opener, count: number): void {
    this.#nodes.push(emphasised(character, count, joined(this.#nodes.splice(index + 1))));
    node.text = node.text.slice(count);
  }
}
