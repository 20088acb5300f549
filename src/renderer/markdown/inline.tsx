import { decodeHTMLStrict } from 'entities/decode';
import { Image } from 'lucide-react';
import type { MarkedToken, Token } from 'marked';
import type { ReactNode } from 'react';
import { inlineTokensOf } from './lex.ts';
import { CodeSpan, Link, withFileLinks } from './link.tsx';

const decoded = (text: string): string => (text.includes('&') ? decodeHTMLStrict(text) : text);

export function inline(tokens: readonly Token[]): ReactNode[] {
  return (tokens as readonly MarkedToken[]).map((token, key) => {
    switch (token.type) {
      case 'text':
        return token.tokens
          ? inline(inlineTokensOf({ tokens: token.tokens, text: token.text }))
          : withFileLinks(decoded(token.text), key);
      case 'escape':
        return token.text;
      case 'strong':
        return <strong key={key}>{inline(token.tokens)}</strong>;
      case 'em':
        return <em key={key}>{inline(token.tokens)}</em>;
      case 'del':
        return <del key={key}>{inline(token.tokens)}</del>;
      case 'codespan':
        return <CodeSpan key={key} text={token.text} />;
      case 'br':
        return <br key={key} />;
      case 'checkbox':
        return (
          <input
            key={key}
            type="checkbox"
            aria-label={token.checked ? 'Done' : 'Not done'}
            checked={token.checked}
            readOnly
            aria-disabled
            tabIndex={-1}
          />
        );
      case 'link':
        return (
          <Link key={key} href={decoded(token.href)}>
            {inline(token.tokens)}
          </Link>
        );
      // Fetching an image would tell its server that the reply was read, along with whatever its address holds.
      case 'image':
        return (
          <Link key={key} href={decoded(token.href)}>
            <Image />
            {decoded(token.text) || 'Image'}
          </Link>
        );
      default:
        return token.raw;
    }
  });
}
