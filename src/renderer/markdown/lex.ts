import {
  getDefaults,
  Lexer,
  type MarkedOptions,
  type Links,
  type MarkedToken,
  type Token,
  Tokenizer,
} from 'marked';
import { isLongText } from './long-blocks.ts';

/** HTML is never markup here. With its rules off it is ordinary text, and the Markdown around it still counts. */
class TextOnlyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}
}

const options = (): MarkedOptions => ({ ...getDefaults(), tokenizer: new TextOnlyTokenizer() });

/** Leaves inline marks unread until they are drawn, since most text has been drawn already or is out of view. */
class BlockLexer extends Lexer {
  #depth = 0;

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    // A reference link needs this lexer's definitions, and a task's box is already among its tokens.
    const canWait = tokens.length === 0 && (isLongText(source) || !source.includes('['));
    if (canWait && this.#depth === 0) return tokens;
    this.#depth++;
    super.inlineTokens(source, tokens);
    this.#depth--;
    return tokens;
  }
}

export function lex(source: string, knownLinks: Links = {}): { tokens: MarkedToken[]; links: Links } {
  const lexer = new BlockLexer(options());
  Object.assign(lexer.tokens.links, knownLinks);
  try {
    return { tokens: lexer.lex(source) as MarkedToken[], links: lexer.tokens.links };
  } catch {
    // Nesting thousands deep overflows the stack. The words still have to show.
    return { tokens: [{ type: 'code', raw: source, text: source }], links: knownLinks };
  }
}

export function inlineTokensOf({
  tokens,
  text,
}: {
  tokens: readonly Token[];
  text: string;
}): readonly Token[] {
  return tokens.length > 0 || text === '' ? tokens : new Lexer(options()).inlineTokens(text);
}
