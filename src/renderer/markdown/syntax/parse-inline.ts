// markdown-it reads code spans and links. HTML and entities are never markup here, so their rules stay off.
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { EmphasisBuilder } from './emphasis.ts';
import { escapeRule } from './escapes.ts';
import type { Inline } from './inlines.ts';
import { ADDRESS_START, addressRule, bracketRule, type Definitions } from './links.ts';
import { mathsInlineRule } from './maths.ts';
import { withInlineMarksClosed } from './unfinished.ts';

export interface InlineOptions {
  readonly definitions?: Definitions | undefined;
  /** More may be added to the text. */
  readonly isGrowing?: boolean;
  /** A table's cell has no other way to break a line than `<br>`. */
  readonly isCell?: boolean;
}

const NEXT_SPECIAL = new RegExp(String.raw`[\n\\\x60*_~$<![\]]|${ADDRESS_START.source}`, 'g');

function textRule(state: StateInline, isProbe: boolean): boolean {
  NEXT_SPECIAL.lastIndex = state.pos;
  const end = Math.min(NEXT_SPECIAL.exec(state.src)?.index ?? Infinity, state.posMax);
  if (end === state.pos) return false;
  if (!isProbe) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

function markRule(state: StateInline, isProbe: boolean): boolean {
  const { src, pos: start } = state;
  if (!'*_~'.includes(src.charAt(start))) return false;
  while (state.pos < state.posMax && src[state.pos] === src[start]) state.pos++;
  if (!isProbe) state.push('mark', '', 0).map = [start, state.pos];
  return true;
}

function breakRule(state: StateInline, isProbe: boolean): boolean {
  const tag = state.env.isCell
    ? /^<br ?\/?>/i.exec(state.src.slice(state.pos, state.pos + 6))?.[0]
    : undefined;
  if (!tag) return false;
  if (!isProbe) state.push('break', 'br', 0);
  state.pos += tag.length;
  return true;
}

const parser = new MarkdownIt('zero').enable(['backticks', 'link', 'image', 'autolink']);
// `Link` decides what may be opened.
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.inline.ruler.at('text', textRule);
parser.inline.ruler2.enableOnly([]);
for (const [name, rule] of Object.entries({
  markRule,
  mathsInlineRule,
  escapeRule,
  addressRule,
  breakRule,
  bracketRule,
}))
  parser.inline.ruler.before('backticks', name, rule);

/** Takes tokens up to the end of the link that they are in, or of the text. */
function build(tokens: Iterator<Token, undefined>, source: string, isGrowing: boolean): Inline[] {
  const builder = new EmphasisBuilder(source, isGrowing);
  for (let token; (token = tokens.next().value) && token.type !== 'link_close';) {
    const { type, content: text, map } = token;
    if (type === 'mark' && map) builder.addMark(...map);
    else if (type === 'link_open')
      builder.add({
        type: 'link',
        href: String(token.attrGet('href')),
        children: build(tokens, source, false),
      });
    else if (type === 'image') builder.add({ type, href: String(token.attrGet('src')), text });
    else if (type === 'break') builder.add({ type });
    else builder.add({ type: type === 'code_inline' ? 'code' : type === 'maths' ? type : 'text', text });
  }
  return builder.finish();
}

export function parseInline(
  text: string,
  { definitions, isGrowing = false, isCell }: InlineOptions = {},
): Inline[] {
  const source = isGrowing ? withInlineMarksClosed(text) : text;
  const tokens: Token[] = [];
  parser.inline.parse(source, parser, { isCell, ...(definitions && { references: definitions }) }, tokens);
  return build(tokens.values(), source, isGrowing);
}
