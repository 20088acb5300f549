import { getDefaults, Lexer, type Links, type MarkedToken, type Token, Tokenizer } from 'marked';
import { isLongText } from './long-blocks.ts';

/** HTML is never markup here. With its rules off it is ordinary text, and the Markdown around it still counts. */
class TextOnlyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}
}

/** Leaves a long text's inline marks unread, since only the part in view will need them. */
class LazyLexer extends Lexer {
  constructor() {
    super({ ...getDefaults(), tokenizer: new TextOnlyTokenizer() });
  }

  override inline(source: string, tokens: Token[] = []): Token[] {
    return isLongText(source) ? tokens : super.inline(source, tokens);
  }
}

export function lex(source: string, knownLinks: Links = {}): { tokens: MarkedToken[]; links: Links } {
  const lexer = new LazyLexer();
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
  return tokens.length > 0 || text === '' ? tokens : new LazyLexer().inlineTokens(text);
}
