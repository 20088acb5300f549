import { expect, test } from 'vitest';
import { Traffic } from './traffic.ts';

function keptOf(count, line) {
  const traffic = new Traffic();
  const tap = traffic.tap();
  for (let index = 0; index < count; index++) tap.stdout(Buffer.from(`${line(index)}\n`));
  return traffic.since(0).lines.map(({ text }) => text);
}

test('keeps the last 1,000 lines', () => {
  const kept = keptOf(1500, String);
  expect([kept.length, kept[0], kept.at(-1)]).toEqual([1000, '500', '1499']);
});

test('is bounded in bytes too, and a huge line does not push the others out', () => {
  expect(keptOf(100, () => 'x'.repeat(200_000))).toHaveLength(20);
  expect(keptOf(2, (index) => 'x'.repeat(index ? 9_000_000 : 1))).toEqual([
    'x',
    '{"type":"too long to keep","bytes":9000000}',
  ]);
});
