import { fenced } from '@parley/agent-chat';
import { Lexer, type Token, walkTokens } from 'marked';
import { isWebLink } from '../../preload/links.ts';

/** Code and escapes are kept, and whatever else would begin a tag or an image is escaped. */
const HAZARDS = /```[^]*?```|`[^`\n]*`|\\.|(<|(?<=!)\[)/g;

function isInert(tokens: Token[]): boolean {
  let isSafe = true;
  void walkTokens(tokens, (token) => {
    const isLink = token.type === 'link' || token.type === 'def';
    // A reference may be defined by another message.
    const mayBeImage = token.type === 'text' && !token.tokens && token.raw.includes('![');
    if (token.type === 'html' || token.type === 'image' || mayBeImage) isSafe = false;
    if (isLink && /[:&]/.test(String(token.href).split('/')[0] ?? '') && !isWebLink(String(token.href)))
      isSafe = false;
  });
  return isSafe;
}

/** A model's Markdown, made so that no viewer runs or fetches anything, and so that it cannot swallow what follows. */
export function inertMarkdown(source: string): string {
  try {
    const blocks = Lexer.lex(source).map((token) => {
      if (token.type === 'code')
        return `${fenced(String(token.text), /^[\w#+-]*/.exec(String(token.lang ?? ''))?.[0])}\n`;
      if (isInert([token])) return token.raw;
      return token.raw.replace(HAZARDS, (match, hazard) => (hazard ? `\\${match}` : match));
    });
    const text = blocks.join('').trimEnd();
    const tokens = Lexer.lex(`${text}\n\n# After`);
    return isInert(tokens) && tokens.at(-1)?.type === 'heading' ? text : fenced(source, 'markdown');
  } catch {
    // Nesting thousands deep overflows the stack.
    return fenced(source, 'markdown');
  }
}

/** One line of text that Markdown leaves as it is. */
export const literal = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]#|~&!]/g, '\\$&')
    .replaceAll('<', '&lt;');
