import { expect, test } from 'vitest';
import { utf8 } from '../testing/index.ts';
import { LineFramer } from './line-framer.ts';

function frame(chunks, maxBytes) {
  const lines = [];
  const framer = new LineFramer(
    { line: (text) => lines.push(text), lineTooLong: (bytes) => lines.push(bytes) },
    maxBytes,
  );
  for (const chunk of chunks) framer.push(chunk);
  framer.endLine();
  return lines;
}

test('lines end at 0x0A only, and split characters arrive whole', () => {
  const bytes = utf8('a\u2028b\r🙂\n\n世界');
  expect(frame([...bytes].map((byte) => Uint8Array.of(byte)))).toEqual(['a\u2028b\r🙂', '世界']);
});

test('a line over the limit costs that line only', () => {
  expect(frame([utf8('1234\n123'), utf8('45\nok\n')], 4)).toEqual(['1234', 5, 'ok']);
});
