import { expect, test } from 'vitest';
import { FileIndex } from './file-index.ts';

const filler = Array.from({ length: 100_000 }, (_, index) => `pkg${index % 300}/src/item${index}.ts`);
const index = new FileIndex(
  [
    ...filler,
    'a/very/deep/folder/of/things/RetryPolicy.ts',
    'docs/re\u0301sume\u0301 世界.md',
    'retry/notes.txt',
  ].join('\0'),
);

test.each([
  ['retrypol', 'a/very/deep/folder/of/things/RetryPolicy.ts'],
  ['rtrypl', 'a/very/deep/folder/of/things/RetryPolicy.ts'],
  ['deep/retry', 'a/very/deep/folder/of/things/RetryPolicy.ts'],
  ['résumé', 'docs/re\u0301sume\u0301 世界.md'],
  ['世界', 'docs/re\u0301sume\u0301 世界.md'],
  ['item99999', 'pkg99/src/item99999.ts'],
  ['things', 'a/very/deep/folder/of/things/'],
])('%s finds %s first among 100,000 files', (query, path) => {
  expect(index.search(query)[0]).toBe(path);
});

test('signs that mean something in a pattern are only text', () => {
  expect(index.search('.*[(')).toEqual([]);
});
