import { getDefaults, Lexer, type Links, type MarkedToken, Tokenizer } from 'marked';

/** HTML is never markup here. With its rules off it is ordinary text, and the Markdown around it still counts. */
class TextOnlyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}
}

export function lex(source: string, knownLinks: Links = {}): { tokens: MarkedToken[]; links: Links } {
  const lexer = new Lexer({ ...getDefaults(), tokenizer: new TextOnlyTokenizer() });
  Object.assign(lexer.tokens.links, knownLinks);
  try {
    return { tokens: lexer.lex(source) as MarkedToken[], links: lexer.tokens.links };
  } catch {
    // Nesting thousands deep overflows the stack. The words still have to show.
    return { tokens: [{ type: 'code', raw: source, text: source }], links: knownLinks };
  }
}
