// markdown-it's block rules, bounded, and held back wherever a line is more likely to be plain text.
import MarkdownIt, { type StateBlock } from 'markdown-it';
import { type BlockRule, indentAt, lineAt, startOfLine } from './lines.ts';
import { isLongText } from './long-blocks.ts';
import { mathsBlockRule } from './maths.ts';
import { tableRule } from './table.ts';

/** Lists and quotes any deeper show their marks. */
const MAX_DEPTH = 24;
/** A quote may end with this many lines that have no `>`. Unbounded, each quote would look ahead through the whole text. */
const MAX_UNMARKED_LINES = 20;

const INTERRUPTS = { alt: ['paragraph', 'blockquote'] };

// The library's own limit drops what is past it.
const parser = new MarkdownIt('zero', { maxNesting: Infinity });
const { ruler } = parser.block;

function builtIn(name: string): BlockRule {
  const { block } = new MarkdownIt('zero');
  block.ruler.enableOnly(name);
  return block.ruler.getRules('')[0] as BlockRule;
}

const quote = builtIn('blockquote');
const list = builtIn('list');
const heading = builtIn('heading');
const fence = builtIn('fence');

let depth = 0;

/** A mark with nothing after it, such as an answer of "42." */
const isLoneMark = (state: StateBlock, line: number): boolean =>
  /^(?:[-+*>]|\d+[.)])\s*$/.test(lineAt(state, line)) &&
  (line + 1 >= state.lineMax || state.isEmpty(line + 1));

const quoteRule: BlockRule = (state, start, endLine, isProbe) => {
  // A comparison, a shell's redirection or Python's prompt.
  if (!/^>(?!=|>=|>> |&)/.test(lineAt(state, start))) return false;
  if (isProbe) return quote(state, start, endLine, true);
  if (depth > MAX_DEPTH || isLoneMark(state, start)) return false;
  let end = start;
  for (let unmarked = 0; end < endLine && !state.isEmpty(end); end++) {
    const isMarked =
      lineAt(state, end).startsWith('>') && indentAt(state, end) >= 0 && indentAt(state, end) < 4;
    if (isMarked ? unmarked > 0 : ++unmarked > MAX_UNMARKED_LINES) break;
  }
  return quote(state, start, end, false);
};

const listRule: BlockRule = (state, start, endLine, isProbe) => {
  const isCronLine = (): boolean => lineAt(state, start).startsWith('* * ');
  if (!isProbe && (depth > MAX_DEPTH || isLoneMark(state, start) || isCronLine())) return false;
  return list(state, start, endLine, isProbe);
};

const headingRule: BlockRule = (state, start, endLine, isProbe) => {
  const line = lineAt(state, start);
  return /^#+[ \t]+#?[^#\s]/.test(line) && !isLongText(line) && heading(state, start, endLine, isProbe);
};

const fenceRule: BlockRule = (state, start, endLine, isProbe) =>
  !isLongText(lineAt(state, start)) && fence(state, start, endLine, isProbe);

ruler.enable(['code', 'fence', 'blockquote', 'hr', 'list', 'heading', 'lheading']);
ruler.at('blockquote', quoteRule, { alt: [...INTERRUPTS.alt, 'list'] });
ruler.at('fence', fenceRule, { alt: [...INTERRUPTS.alt, 'list'] });
ruler.at('list', listRule, INTERRUPTS);
ruler.at('heading', headingRule, INTERRUPTS);
ruler.before('lheading', 'maths', mathsBlockRule, INTERRUPTS);
ruler.before('lheading', 'pipeTable', tableRule, { alt: ['paragraph'] });

// The library calls this for the content of each item and quote, just after adding its opening token.
const tokenize = parser.block.tokenize.bind(parser.block);
parser.block.tokenize = (state, line, endLine) => {
  const container = state.tokens.at(-1);
  if (container) {
    const content = lineAt(state, line);
    const marks = state.src.slice(startOfLine(state, line), (state.eMarks[line] ?? 0) - content.length);
    const isPadding = container.type === 'list_item_open' && content !== '' && indentAt(state, line) < 4;
    container.content = isPadding ? marks : `${marks.trimEnd()} `;
  }
  depth++;
  tokenize(state, line, endLine);
  depth--;
};

/** The opening token of an item or quote has its `opener` as content. */
export function tokenizeBlocks(text: string, isGrowing: boolean): StateBlock {
  const state = new parser.block.State(text, parser, { isGrowing }, []);
  depth = 0;
  parser.block.tokenize(state, 0, state.lineMax);
  return state;
}
