import type { StateBlock, Token } from 'markdown-it';
import { tokenizeBlocks } from './block-parser.ts';
import { type AlertKind, type Code, type Container, indentAfter, type Item, type Leaf } from './blocks.ts';
import { directionOf } from './direction.ts';
import { isGrowingAt, startOfLine } from './lines.ts';
import { cutParagraph, cutTable, isLongText } from './long-blocks.ts';
import { PARAGRAPH_STUB, preambleOf, type Resume } from './resume.ts';

/** Code in a list or quote gets rows of its own from this size on. */
const LONG_CODE = { lines: 40, length: 4000 };

const TASK = /^\[([ xX])\][ \t]+/;
const ALERT = /^\[!(note|tip|important|warning|caution)\](?:[ \t]*\n|[ \t]+|$)/i;

type Place = Pick<Leaf, 'path' | 'start'>;

/** Inline marks are left unread until they are drawn, since most text has been drawn already or is out of view. */
export function parseBlocks(text: string, isGrowing: boolean, resume?: Resume): Leaf[] {
  const preamble = resume ? preambleOf(resume) : '';
  return new LeafReader(tokenizeBlocks(preamble + text, isGrowing), preamble.length, resume).read();
}

class LeafReader {
  readonly #state: StateBlock;
  readonly #preambleLength: number;
  /** Kept until the first leaf after the preamble. */
  #resume: Resume | undefined;
  readonly #leaves: Leaf[] = [];
  #path: readonly Container[] = [];
  /** The line of the outermost container that has opened since the last leaf. */
  #openedAt: number | undefined;
  readonly #lastItems = new Map<Container | undefined, Item>();

  constructor(state: StateBlock, preambleLength: number, resume: Resume | undefined) {
    this.#state = state;
    this.#preambleLength = preambleLength;
    this.#resume = resume;
  }

  read(): Leaf[] {
    const { tokens } = this.#state;
    for (const [index, token] of tokens.entries()) {
      const container = this.#containerOf(token);
      if (container) {
        this.#path = [...this.#path, container];
        this.#openedAt ??= token.map?.[0];
      } else if (/^(?:blockquote|list_item|\w+_list)_close$/.test(token.type)) {
        const opening = tokens[index - 1];
        // An empty item still shows its marker.
        if (opening?.nesting === 1) this.#addLeaf(opening, '');
        this.#path = this.#path.slice(0, -1);
      } else if (token.map && token.type !== 'inline') {
        this.#addLeaf(token, (token.nesting === 1 ? tokens[index + 1] : token)?.content ?? '');
      }
    }
    return this.#leaves;
  }

  #containerOf(token: Token): Container | undefined {
    const { type, content: opener, info, markup } = token;
    if (type === 'blockquote_open') return { type: 'quote', opener };
    if (type.endsWith('_list_open'))
      return {
        type: 'list',
        isOrdered: type === 'ordered_list_open',
        start: Number(token.attrGet('start') ?? 1),
      };
    if (type !== 'list_item_open') return undefined;
    const [marker, previous] = [info + markup, this.#lastItems.get(this.#path.at(-1))];
    // Numbers are as written, except that "1. 1. 1." counts up.
    const number = previous?.marker === marker ? previous.number + 1 : Number(info);
    const item = { type: 'item', opener, marker, number } as const;
    this.#lastItems.set(this.#path.at(-1), item);
    return item;
  }

  #offsetOf(line: number): number {
    return Math.max(0, startOfLine(this.#state, line) - this.#preambleLength);
  }

  #addLeaf(token: Token, content: string): void {
    const [line, endLine] = token.map ?? [0, 0];
    const [start, opensContainer] = [this.#offsetOf(this.#openedAt ?? line), this.#openedAt !== undefined];
    this.#openedAt = undefined;
    if (startOfLine(this.#state, endLine) <= this.#preambleLength) return;

    const earlier = this.#resume?.leaf;
    this.#resume = undefined;
    if (earlier) this.#adoptPath(earlier.path);
    const place = { path: this.#path, start };
    const leaves = this.#leavesOf(
      token,
      content,
      place,
      opensContainer,
      earlier?.isContinued ? earlier : undefined,
    );
    for (const leaf of leaves) this.#leaves.push(leaf);
    for (const container of this.#path) container.dir ??= leaves[0]?.dir;
  }

  /** The containers that the preamble opened lack what was known of them, such as a number or a direction. */
  #adoptPath(known: readonly Container[]): void {
    this.#path = this.#path.map((own, depth) =>
      known[depth]?.type === own.type ? { ...known[depth] } : own,
    );
    for (const [depth, container] of this.#path.entries())
      if (container.type === 'item') this.#lastItems.set(this.#path[depth - 1], container);
  }

  #leavesOf(
    token: Token,
    content: string,
    place: Place,
    isFirst: boolean,
    earlier: Leaf | undefined,
  ): Leaf[] {
    const [line, endLine] = token.map ?? [0, 0];
    switch (token.type) {
      case 'hr':
        return [{ ...place, type: 'rule' }];
      case 'fence':
      case 'code_block':
        return [this.#code(token, place)];
      case 'maths':
        return [{ ...place, type: 'maths', text: content, isOpen: token.meta?.isOpen === true }];
      case 'table': {
        const [header = '', delimiters = '', ...rows] = content.split('\n');
        const dir = directionOf(header) ?? directionOf(rows[0] ?? '');
        const known = earlier?.type === 'table' ? earlier : { dir };
        const table = { ...known, ...place, type: 'table', header, delimiters, rows } as const;
        return cutTable(table, (row) => this.#offsetOf(line + 2 + row));
      }
      case 'heading_open': {
        const underline = token.markup.startsWith('#') ? null : this.#underlineAt(endLine - 1);
        if (underline !== null && (underline.length < 3 || earlier || isLongText(content)))
          return this.#paragraph(`${content}\n${underline}`, endLine, place, isFirst, earlier);
        const level = Number(token.tag.slice(1));
        return [{ ...place, type: 'heading', level, text: content, dir: directionOf(content) }];
      }
      default:
        return this.#paragraph(content, endLine, place, isFirst, earlier);
    }
  }

  #sourceLine(line: number): string {
    return this.#state.src.slice(startOfLine(this.#state, line), this.#state.eMarks[line]);
  }

  #underlineAt(line: number): string {
    return /[-=]+/.exec(this.#sourceLine(line))?.[0] ?? '';
  }

  #paragraph(
    content: string,
    endLine: number,
    place: Place,
    isFirst: boolean,
    earlier: Leaf | undefined,
  ): Leaf[] {
    const text = earlier
      ? content.slice(PARAGRAPH_STUB.length)
      : isFirst
        ? this.#withoutLabel(content)
        : content;
    const paragraph = {
      ...place,
      type: 'paragraph',
      text,
      ...(earlier ? { dir: earlier.dir, isContinued: true } : { dir: directionOf(text) }),
    } as const;
    if (!isLongText(text)) return [paragraph];
    const firstLine = endLine - text.split('\n').length;
    return cutParagraph(paragraph, (index) => {
      const end = this.#state.eMarks[firstLine + index] ?? 0;
      const isTrimmed = firstLine + index === endLine - 1;
      return (isTrimmed ? this.#state.skipSpacesBack(end, 0) : end) - this.#preambleLength;
    });
  }

  /** Moves a task's box or an alert's kind from a container's first paragraph to the container. */
  #withoutLabel(text: string): string {
    const container = this.#path.at(-1);
    const [label, value] = (container?.type === 'item' ? TASK : ALERT).exec(text) ?? [];
    if (label === undefined || value === undefined) return text;
    if (container?.type === 'item') container.isChecked = value !== ' ';
    if (container?.type === 'quote') container.alert = value.toLowerCase() as AlertKind;
    return text.slice(label.length);
  }

  #code({ type, map, content, info, markup: marker }: Token, place: Place): Code {
    const [line, endLine] = map ?? [0, 0];
    const lines = content.split('\n');

    const isLong = lines.length > LONG_CODE.lines || content.length > LONG_CODE.length;
    const code = { ...place, type: 'code', info: info.trim(), isLong } as const;
    const [opening, closing] = [this.#sourceLine(line), this.#sourceLine(endLine - 1)];
    const isClosed = endLine - line > lines.length && closing.includes(marker);
    if (type !== 'fence' || isClosed || !isGrowingAt(this.#state, endLine))
      return { ...code, text: content.endsWith('\n') ? content.slice(0, -1) : content };
    return {
      ...code,
      text: content,
      openFence: { marker, indent: indentAfter(opening.slice(0, opening.indexOf(marker))) },
    };
  }
}
