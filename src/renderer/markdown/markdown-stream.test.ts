import { tests as examples } from 'commonmark-spec';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MarkdownStream } from './markdown-stream.ts';
import { isFirstOfBlock } from './pieces.ts';
import { shownText } from './test-text.ts';

// A leaf's `start` counts from wherever the tail began.
const treeOfPieces = (pieces) =>
  JSON.parse(
    JSON.stringify(
      pieces.map(({ block, ...piece }) => ({
        ...piece,
        info: block?.info,
        path: block?.path,
        inherited: (block ?? piece).inherited,
      })),
      (key, item) => (key === 'start' ? undefined : item),
    ),
  );

const treeOfOneParse = (text) => treeOfPieces(new MarkdownStream().update(text, true));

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
      '$$',
      '\\[ x^2',
      '\\]',
      '> [!NOTE]',
      '> - שלום',
      '> ```',
      '  - a\n'.repeat(30).trimEnd(),
      '>\n> b\n'.repeat(60).trimEnd(),
      '  y\n'.repeat(25).trimEnd(),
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
  const BLOCKS = {
    paragraph: lines(900, (index) => `Sentence ${index} has **two words** in bold.`).replaceAll('\n', ' '),
    'run of lines': lines(2500, (index) => `Line ${index} is short.`),
    'line with no spaces': '世界🙂,'.repeat(8000),
    'run of paragraphs': lines(900, (index) => `Paragraph ${index}\n`),
    'numbered list': lines(900, (index) => `1. Item ${index}\n   - nested`),
    table: `| a | b |\n|---|--:|\n${lines(300, (index) => `| row ${index} | \`${index}\` |`)}`,
    'line of code': `\`\`\`js\n${'let a = 1; '.repeat(4000)}\nend\n\`\`\``,
    'block of code': `\`\`\`js\n${lines(300, (index) => `  let a = ${index};\n`)}\n\`\`\``,
  };
  const PLACES = {
    alone: (block) => block,
    'in an alert': (block) => `> [!TIP]\n${block.replaceAll(/^/gm, '> ')}`,
    'in a quote in an item': (block) => `7. One\n7. Two\n${block.replaceAll(/^/gm, '   > ')}\n7. Three`,
  };
  const cases = Object.keys(BLOCKS).flatMap((kind) => Object.keys(PLACES).map((place) => [kind, place]));

  test.each(cases)(
    '%s, %s, is cut into the same rows however it streams, and loses nothing',
    (kind, place) => {
      const text = `# Title\n${PLACES[place](BLOCKS[kind])}\n\nAfter.`;
      const whole = new MarkdownStream().update(text, true);
      const letters = (string) => string.replaceAll(/\d+\. |```js|\[!TIP\]|[\s|:#>*`-]/g, '');
      expect(whole.length).toBeGreaterThan(8);
      expect(letters(shownText(whole))).toBe(letters(text));
      for (const size of [97, 1013]) expect(streamed(text, [size])).toEqual(treeOfPieces(whole));

      // All but the last rows are settled while it grows.
      const stream = new MarkdownStream();
      const before = stream.update(text.slice(0, -200), false);
      const after = stream.update(text.slice(0, -100), false);
      expect(before.filter((piece, index) => piece !== after[index]).length).toBeLessThan(4);
    },
  );

  test('is one block, whose numbers go on from row to row', () => {
    const pieces = new MarkdownStream().update(BLOCKS['numbered list'], true);
    expect(pieces.filter(isFirstOfBlock)).toHaveLength(1);
    expect(pieces.at(-1).leaves.at(-1).path[1].number).toBe(900);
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
    '> [!WARNING]\n> Some **bold words** and `two words`',
    '| a | b |\n|---|--:|\n| **1** | `2` |',
    '```js\nlet a;\n```',
    '---',
    'End',
  ].join('\n\n');
  const stream = new MarkdownStream();
  const flashes = [];
  for (let end = 1; end <= text.length; end++) {
    const shown = shownText(stream.update(text.slice(0, end), false));
    if (/[*_`~#|[\]()>-]/.test(shown))
      flashes.push([text.slice(Math.max(0, end - 20), end), shown.slice(-20)]);
  }
  expect(flashes).toEqual([]);
});

test("an item's number does not first show in the item above", () => {
  expect(shownText(new MarkdownStream().update('1. first\n2', false))).toBe('first');
});
