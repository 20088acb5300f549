import { MAX_INLINE_OUTPUT } from '@parley/agent-chat';
import headless from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownOutput } from './shown-output.ts';

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
const shown = (text, size = 1 << 20) => shownOutput(inChunks(text, size));
const asSeen = (text) => text.replace(/ +$/gm, '').trimEnd();

test('the text is what xterm.js shows, however the bytes are chunked', async () => {
  const sequences = 'A 2A B 3C D 2D E F G 4G H 2;3H J 1J 2J K 1K 2K 2X 1;31m ?25l'.split(' ');
  const texts = ['step', '50% ', 'é', '完了', '\r', '\r', '\n', '\n', '\r\n', '\b', '\x07'];
  const escapes = ['(B', '7', '8', ']0;title\x07', ']8;;https://example.com\x1b\\'];
  const piece = fc.constantFrom(
    ...texts,
    ...escapes.map((escape) => `\x1b${escape}`),
    ...sequences.map((sequence) => `\x1b[${sequence}`),
  );
  const output = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(output, fc.integer({ min: 1, max: 30 }), async (text, size) => {
      const terminal = new headless.Terminal({
        cols: 200,
        rows: 50,
        convertEol: true,
        allowProposedApi: true,
      });
      await new Promise((resolve) => terminal.write(text, resolve));
      const lines = Array.from({ length: 50 }, (_, y) =>
        terminal.buffer.active.getLine(y).translateToString(),
      );
      expect(asSeen(await shown(text, size))).toBe(asSeen(lines.join('\n')));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['tabs and trailing spaces', 'all:\n\tcc\tmain.c  \nend'],
  ['marks and emoji', `e\u0301 👩‍👩‍👧 שָׁלוֹם a${'\u0301'.repeat(50)}`],
  ['a long line', 'wörd 完\t'.repeat(100_000) + 'end'],
  ['many lines', Array.from({ length: 100_000 }, (_, index) => index).join('\n\n')],
  ['many blank lines', `a${'\n'.repeat(1000)}b`],
])('%s stay as they are', async (_, text) => expect((await shown(text)) === text).toBe(true));

test('progress frames do not count towards the limit', async () => {
  const frames = Array.from(
    { length: 60_000 },
    (_, index) => `\x1b[2A\x1b[Klayer a ${index}\n\x1b[Klayer b\n`,
  );
  expect(await shown(`Pulling\n\n\n${frames.join('')}Done`)).toBe('Pulling\nlayer a 59999\nlayer b\nDone');
});

test('past the limit the start and the end are kept, with a count of the rest', async () => {
  const text = `start${'x'.repeat(3 * MAX_INLINE_OUTPUT)}end`;
  const [start, gap, end] = (await shown(`${text}\n`)).split('\n');
  expect([start.slice(0, 6), end.slice(-4)]).toEqual(['startx', 'xend']);
  expect(gap).toBe(`[${text.length - start.length - end.length} characters left out]`);
  expect(start.length + end.length).toBeLessThanOrEqual(MAX_INLINE_OUTPUT);
});
