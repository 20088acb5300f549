import { tests as examples } from 'commonmark-spec';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lex } from './lex.ts';
import { MarkdownStream } from './markdown-stream.ts';
import { CodeBlock } from './pieces.ts';

// `raw` differs in which block owns a blank line, and is not drawn.
const withoutSource = (value) =>
  JSON.parse(JSON.stringify(value, (key, item) => (key === 'raw' ? undefined : item)));

function treeOfPieces(pieces) {
  const blocks = [];
  for (const piece of pieces) {
    if (piece.type === 'block') blocks.push(withoutSource(piece.token));
    else if (piece.from === 0) blocks.push({ language: piece.block.language, lines: [...piece.lines] });
    else blocks.at(-1).lines.push(...piece.lines);
  }
  return blocks;
}

const treeOfOneParse = (text) =>
  lex(text)
    .tokens.filter(({ type }) => type !== 'space' && type !== 'def')
    .map((token) =>
      token.type === 'code'
        ? { language: CodeBlock.languageOf(token), lines: token.text.split('\n') }
        : withoutSource(token),
    );

function streamed(text, sizes) {
  const stream = new MarkdownStream();
  for (let end = 0, step = 0; end < text.length; step++)
    stream.update(text.slice(0, (end += sizes[step % sizes.length])), false);
  return treeOfPieces(stream.update(text, true));
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 8 });
const SPEC = examples.map(({ markdown }) => markdown.replaceAll('→', '\t'));

describe('streaming ends in the same tree as one parse', () => {
  test('for every CommonMark example, a character at a time', () => {
    expect(SPEC.length).toBeGreaterThan(600);
    for (const text of SPEC)
      expect({ text, tree: streamed(text, [1]) }).toEqual({ text, tree: treeOfOneParse(text) });
  });

  test('for examples run together, in any chunks', () => {
    const documents = fc
      .array(fc.constantFrom(...SPEC), { minLength: 2, maxLength: 6 })
      .map((parts) => parts.join('\n'));
    fc.assert(
      fc.property(documents, chunkSizes, (text, sizes) => {
        expect(streamed(text, sizes)).toEqual(treeOfOneParse(text));
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test('for generated GFM, in any chunks and line endings', () => {
    const line = fc.constantFrom(
      '',
      '',
      '',
      'Plain **bold** and `code`.',
      '~~gone~~ www.example.com 世界 🙂',
      '# Title',
      '---',
      '===',
      '> quote',
      '>',
      '| a | b |',
      '|---|:-:|',
      '| 1 | 2 |',
      '- item',
      '- [x] done',
      '  - nested',
      '1. one',
      '2. two',
      '   more',
      '    indented',
      '\ttab',
      '```',
      '```ts',
      '````',
      '~~~',
      '  ```',
      'const a = 1;',
      'x\n'.repeat(23).trim(),
      '[use][ref]',
      '[ref]: /url "title"',
      '<div>',
      '$5 and $10',
    );
    const documents = fc
      .tuple(fc.array(line, { maxLength: 30, size: 'max' }), fc.constantFrom('\n', '\r\n'))
      .map(([lines, ending]) => lines.join(ending));
    fc.assert(
      fc.property(documents, chunkSizes, (text, sizes) => {
        expect(streamed(text, sizes)).toEqual(treeOfOneParse(text));
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});

describe('a long block', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
  test.each([
    [
      'paragraph',
      lines(900, (index) => `Sentence ${index} has **two words** in bold.`).replaceAll('\n', ' '),
    ],
    ['line with no spaces', '世界🙂-'.repeat(6000)],
    ['numbered list', lines(900, (index) => `1. Item ${index}\n   - nested`)],
    ['table', `| a | b |\n|---|--:|\n${lines(300, (index) => `| row ${index} | \`${index}\` |`)}`],
    ['line of code', `\`\`\`js\n${'let a = 1; '.repeat(3000)}\nend\n\`\`\``],
  ])('%s is cut into the same rows however it streams, and loses nothing', (_, block) => {
    const text = `# Title\n${block}\n\nAfter.`;
    const shown = (pieces) =>
      pieces.map(({ token, lines, continues, widths, isLast }) => ({
        text: token
          ? (token.items ?? token.rows?.flat() ?? [token]).map((own) => own.text).join('\n')
          : lines.join(''),
        start: token?.start,
        opens: !continues,
        widths,
        isLast,
      }));
    const whole = shown(new MarkdownStream().update(text, true));
    const letters = (string) => string.replaceAll(/^1\. |^```\w*|[\s|:#-]/gm, '');
    expect(whole.length).toBeGreaterThan(8);
    expect(letters(whole.map((row) => row.text).join('\n'))).toBe(letters(text).replace('ab', ''));

    for (const size of [97, 1013]) {
      const stream = new MarkdownStream();
      for (let end = size; end < text.length; end += size) stream.update(text.slice(0, end), false);
      expect(shown(stream.update(text, true))).toEqual(whole);
    }
  });
});

test('finished blocks keep their identity, to the end', () => {
  const stream = new MarkdownStream();
  const [first, second] = stream.update('One.\n\nTwo.\n\nThr', false);
  const final = stream.update('One.\n\nTwo.\n\nThree.\n\nFour', true);
  expect(final[0]).toBe(first);
  expect(final[1]).toBe(second);
});

test('an open fence grows by the line, and keeps its block when it closes', () => {
  const stream = new MarkdownStream();
  const code = `\`\`\`ts\n${'let a;\n'.repeat(100)}`;
  const before = stream.update(code, false);
  const after = stream.update(`${code}let b`, false);
  expect(after.slice(0, 4).every((piece, index) => piece === before[index])).toBe(true);
  expect(after.at(-1).lines).toEqual(['let b']);
  expect(stream.update(`${code}let b\n\`\`\`\n\nDone`, false)[0].block).toBe(before[0].block);
});

test('half-written syntax never shows as raw marks', () => {
  const text = [
    '## A **bold** title',
    'Some *soft*, **strong**, ***both***, ~~gone~~, `code`, a [link](https://example.com) and ![a picture](https://example.com/a.png).',
    '- one **two**\n- [x] `three`\n  - four',
    '1. first\n2. second',
    '> quoted *words*',
    '| a | b |\n|---|--:|\n| **1** | `2` |',
    '```js\nlet a;\n```',
    '---',
    'End',
  ].join('\n\n');
  const words = (token) =>
    (token.tokens ?? token.items ?? token.header?.concat(...token.rows))?.map(words).join('') ??
    token.text ??
    '';
  const stream = new MarkdownStream();
  const flashes = [];
  for (let end = 1; end <= text.length; end++) {
    const shown = stream
      .update(text.slice(0, end), false)
      .map((piece) => (piece.type === 'code' ? piece.lines.join('') : words(piece.token)));
    if (/[*_`~#|[\]()>-]/.test(shown.join('')))
      flashes.push([text.slice(Math.max(0, end - 20), end), shown.at(-1)]);
  }
  expect(flashes).toEqual([]);
});
