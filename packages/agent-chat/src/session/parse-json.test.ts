import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_JSON_DEPTH } from '../limits.ts';
import { parseJSON } from './parse-json.ts';

const nested = (depth, inner) => `${'['.repeat(depth)}${inner}${']'.repeat(depth)}`;

test('JSON within the limit is read as JSON.parse reads it, whatever its strings hold', () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '[', ']', '{', '}', '['.repeat(300)) });
  fc.assert(
    fc.property(fc.array(fc.oneof(tricky, fc.jsonValue({ maxDepth: 4 }))), (value) => {
      const text = nested(MAX_JSON_DEPTH - 10, JSON.stringify(value));
      expect(parseJSON(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1 },
  );
});

test('what lies past the limit is kept as text, and its neighbours as they are', () => {
  const deep = nested(20_000, String.raw`{"a":"]\"\\"}`);
  const value = parseJSON(nested(MAX_JSON_DEPTH, `1,${deep},{},"end"`));
  expect(value.flat(Infinity)).toEqual([1, deep, '{}', 'end']);
  expect(structuredClone(value)).toEqual(JSON.parse(JSON.stringify(value)));
});

test.each(['['.repeat(20_000), `${nested(20_000, '')}]`, `"${'['.repeat(20_000)}`])(
  'broken JSON is refused (%#)',
  (text) => expect(() => parseJSON(text)).toThrow(SyntaxError),
);
