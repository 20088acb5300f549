import { fenced } from '@parley/agent-chat';
import MarkdownIt, { type Env, type Token } from 'markdown-it';
import { isWebLink } from '../../preload/links.ts';

/** Code and escapes are kept, and whatever else would begin a tag or an image is escaped. */
const HAZARDS = /```[^]*?```|`[^`\n]*`|\\.|(<|(?<=!)\[)/g;

/** The library leaves out what is nested more deeply than it allows, and that would go unchecked. */
const MAX_NESTING = 64;
/** Quotes that stop and start can make the library read the same lines again and again. */
const MAX_READS_A_LINE = 100;

/** Reads as a viewer would, and finds even the links that a careful one refuses. */
const viewer = new MarkdownIt({ html: true, maxNesting: MAX_NESTING + 4 });
viewer.validateLink = () => true;
// So that an escaped bracket stays apart from the text around it.
viewer.disable('text_join');
viewer.block.ruler.before(
  'table',
  'bounds',
  ({ env, level, eMarks }) => {
    env.reads = Number(env.reads ?? 0) + 1;
    if (level > MAX_NESTING || Number(env.reads) > eMarks.length * MAX_READS_A_LINE)
      throw new RangeError('This Markdown is nested too deeply.');
    return false;
  },
  { alt: ['paragraph', 'reference', 'blockquote', 'list'] },
);

const isSafeAddress = (href: string): boolean => !/[:&]/.test(href.split('/')[0] ?? '') || isWebLink(href);

function isInert({ type, content, children, attrs }: Token): boolean {
  if (type.startsWith('html_') || type === 'image') return false;
  if (type === 'link_open') return isSafeAddress(String(attrs?.[0]?.[1]));
  // A reference may be defined by another message.
  if (type === 'text') return !content.includes('![');
  return !children || (children.every(isInert) && !hasGuardInAddress(children));
}

/** GitHub takes a backslash or backtick in a bare address as part of it, which bares what they would guard. */
function hasGuardInAddress(tokens: readonly Token[]): boolean {
  let isInAddress = false;
  return tokens.some(({ type, info, content }) => {
    if (type === 'text' || type === 'softbreak') {
      const lastWord = content.slice(content.lastIndexOf(' ') + 1);
      isInAddress = /:\/\/|www\./.test(lastWord) || (isInAddress && type === 'text' && lastWord === content);
    }
    return isInAddress && (type === 'code_inline' || info === 'escape');
  });
}

/** Each top-level block's tokens. */
function blocksOf(tokens: readonly Token[]): Token[][] {
  const blocks: Token[][] = [];
  for (const token of tokens)
    if (token.level === 0 && token.nesting !== -1) blocks.push([token]);
    else blocks.at(-1)?.push(token);
  return blocks;
}

function rewritten(source: string): string {
  const lines = source.split(/\r\n?|\n/);
  const parts: string[] = [];
  let done = 0;
  for (const tokens of blocksOf(viewer.parse(source, {}))) {
    const { type, map, content, info } = tokens[0] as Token;
    const [from, to] = map ?? [done, done];
    const raw = lines.slice(from, to).join('\n');
    if (from > done) parts.push(lines.slice(done, from).join('\n'));
    if (type === 'fence' || type === 'code_block')
      parts.push(fenced(content.replace(/\n$/, ''), /^[\w#+-]*/.exec(info.trim())?.[0]));
    else if (tokens.every(isInert)) parts.push(raw);
    else
      parts.push(
        raw.replace(HAZARDS, (match, hazard) => (hazard ? (hazard === '<' ? '&lt;' : '\\[') : match)),
      );
    done = to;
  }
  return [...parts, ...lines.slice(done)].join('\n').trimEnd();
}

/** A model's Markdown, made so that no viewer runs or fetches anything, and so that it cannot swallow what follows. */
export function inertMarkdown(source: string): string {
  try {
    const text = rewritten(source);
    const env: Env = {};
    const tokens = viewer.parse(`${text}\n\n# After`, env);
    const isSafe =
      tokens.every(isInert) && Object.values(env.references ?? {}).every(({ href }) => isSafeAddress(href));
    return isSafe && tokens.at(-1)?.type === 'heading_close' ? text : fenced(source, 'markdown');
  } catch {
    return fenced(source, 'markdown');
  }
}

/** One line of text that Markdown leaves as it is. */
export const literal = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]#|~&!]/g, '\\$&')
    .replaceAll('<', '&lt;');
