import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutLongLine, DisplayLines } from './lines.ts';

test('a text’s lines are those that splitting gives, with the long ones cut', () => {
  const part = fc.constantFrom('\n', '\r\n', '\r', 'a', '🙂', 'x'.repeat(1999));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
      const text = parts.join('');
      const lines = new DisplayLines(text);
      const expected = text
        .replace(/\r?\n$/, '')
        .split(/\r?\n/)
        .flatMap((line) => cutLongLine(line).map((piece, index) => ({ text: piece, continues: index > 0 })));
      expect(Array.from({ length: lines.length }, (_, index) => lines.at(index))).toEqual(expected);
      expect(lines.textBetween(0, lines.length)).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});
