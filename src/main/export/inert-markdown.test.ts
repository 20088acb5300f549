import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { inertMarkdown, literal } from './inert-markdown.ts';

test('ordinary Markdown is left as it is', () => {
  const text =
    '## Plan\n\n- **Use** `a<b>` and [this](https://example.com) or [that](src/a.ts)\n\n```ts\nconst a: Array<T> = [];\n```';
  expect(inertMarkdown(text)).toBe(text);
});

test('whatever a model writes, a viewer runs and fetches nothing, and what follows stays apart', () => {
  const parts = [
    '<script>',
    '<img src=x>',
    '<!--',
    '![a](http://x)',
    '![a][r]',
    '[r]: http://x',
    '[a](javascript:x)',
    '[a](java&#115;cript:x)',
    '`',
    '```',
    '~~~',
    '\n',
    '\n\n',
    '> ',
    '- ',
    '    ',
    '\\',
    'word',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 10 }), (chosen) => {
      const text = chosen.join('');
      const html = marked.parse(`# ${literal(text)}\n\n${inertMarkdown(text)}\n\n## Next\n\n[r]: http://x`);
      expect(html).not.toMatch(/<script|<img|<!--|href="java/);
      expect(html).toContain('<h2>Next</h2>');
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test.each([
  ['too deep to check', `${'> '.repeat(200)}<img src=x>`],
  ['too slow to check', '> # a\nb\n'.repeat(2000)],
])('Markdown that is %s is exported as code', (_, text) => {
  expect(inertMarkdown(text)).toBe(`\`\`\`markdown\n${text.trimEnd()}\n\`\`\``);
});
