import { Image } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Formula } from './maths/formula.tsx';
import { CodeSpan, Link, withFileLinks } from './link.tsx';
import type { Inline } from './syntax/inlines.ts';
import { type InlineOptions, parseInline } from './syntax/parse-inline.ts';

/** The text of a paragraph, heading or cell. */
export const InlineText = memo(function InlineText({
  text,
  ...options
}: { text: string } & InlineOptions): ReactNode {
  return inline(parseInline(text, options));
});

function inline(nodes: readonly Inline[]): ReactNode[] {
  return nodes.map((node, key) => {
    switch (node.type) {
      case 'text':
        return withFileLinks(node.text, key);
      case 'strong':
      case 'em':
      case 'del':
        return <node.type key={key}>{inline(node.children)}</node.type>;
      case 'code':
        return <CodeSpan key={key} text={node.text} />;
      case 'maths':
        return <Formula key={key} source={node.text} />;
      case 'break':
        return <br key={key} />;
      case 'link':
        return (
          <Link key={key} href={node.href}>
            {inline(node.children)}
          </Link>
        );
      // Fetching an image would tell its server that the reply was read, along with whatever its address holds.
      case 'image':
        return (
          <Link key={key} href={node.href}>
            <Image />
            {node.text || 'Image'}
          </Link>
        );
    }
  });
}
