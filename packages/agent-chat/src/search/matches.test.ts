import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from './fold.ts';
import { bestPattern, countMatches, hasEveryTerm, locateMatch, rangesToMark } from './matches.ts';
import { MAX_QUERY_LENGTH, parseQuery } from './query.ts';

/** The marked parts of a text, or null if it does not match. */
function marked(typed, text) {
  const query = parseQuery(typed);
  if (!hasEveryTerm(fold(text), query)) return null;
  return rangesToMark(text, query).map((range) => text.slice(...range));
}

test.each([
  ['deadlock cache', 'The cache hit a deadlock', ['cache', 'deadlock']],
  ['  cache \t hit ', 'A cache hit, and a hit', ['cache hit']],
  ['"cache hit"', 'a cache\n    hit', ['cache\n    hit']],
  ['“cache hit” a', 'cache hit: a', ['cache hit', 'a']],
  ['"cache hi', 'a cache hit', ['cache hi']],
  ['eadlo', 'deadlock', ['eadlo']],
  ['cache, deadlock?', 'The cache hit a deadlock', ['cache', 'deadlock']],
  ['naive', 'So NAÏVE, nai\u0308ve', ['NAÏVE', 'nai\u0308ve']],
  ['cafe\u0301', 'cafe, café, cafe\u0301!', ['cafe', 'café', 'cafe\u0301']],
  ['ISIK izmir', 'İzmir ışık', ['İzmir', 'ışık']],
  ['strasse end', 'Straße, ﬁn… 🙂 end', ['Straße', 'end']],
  ['lodz οδοσ', 'ΟΔΌΣ οδός Łódź', ['ΟΔΌΣ', 'οδός', 'Łódź']],
  ['한글', '한글'.normalize('NFD'), ['한글'.normalize('NFD')]],
  ['ガイド api', 'ｶﾞｲﾄﾞのＡＰＩ', ['ｶﾞｲﾄﾞ', 'ＡＰＩ']],
  ['كتب', 'كَتَبَ', ['كَتَبَ']],
  ["isn't", 'It isn’t', ['isn’t']],
  ['isn’t', "It isn't", ["isn't"]],
  ['"the cache key"', 'Set the **cache** `key`', ['the **cache** `key']],
  ['"the cache key"', 'Set the _cache_ key', ['the _cache_ key']],
  ['"the guide says"', 'As the [guide](https://a.example/b) says', ['the [guide](https://a.example/b) says']],
  ['"one two"', '> one\n> two', ['one\n> two']],
  ['"pass user_id, then"', 'pass `user_id`, then', ['pass `user_id`, then']],
  ['user_id', 'user\\_id', ['user\\_id']],
  ['unsafe', '**un**safe', ['un**safe']],
  ['很重要的', '很**重要**的', ['很**重要**的']],
  ['**cache** `__init__`', 'cache __init__', ['cache __init__']],
  ['__init__', 'init in src/__init__.py', ['__init__']],
  ['a*b', 'ab + a*b', ['a*b']],
  ['--force', 'force it with --force', ['--force']],
  ['**/*.ts', 'a.ts, src/**/*.ts', ['**/*.ts']],
  ['id="a" "k":', '<p id="a"> {"k": 1}', ['id="a"', '"k":']],
  ['"', 'a "', ['"']],
  ['a|b (c', 'a|b then (c', ['a|b', '(c']],
])('%s marks %s', (query, text, parts) => expect(marked(query, text)).toEqual(parts));

test.each([
  ['cache deadlock', 'The cache is warm'],
  ['"hit cache"', 'cache hit'],
  ['“cache miss”', 'cache, or miss'],
  ['cache OR miss', 'cache'],
  ['empty?', 'empty'],
  ['"cache," miss', 'cache miss'],
  ['cache -miss', 'cache'],
  ['cach*', 'cache'],
  ['__init__', 'init'],
  ['a*b', 'about'],
  ['23', '2*3 or 2~3 or 2_3'],
  ['--force', 'force'],
  ['=', '≠'],
  ['か', 'か\u3099'],
  ['하', '한'.normalize('NFD')],
])('%s does not match %s', (query, text) => expect(marked(query, text)).toBe(null));

test('a text’s matches are its words in a row, else near each other, else anywhere', () => {
  const query = parseQuery('red balloon');
  const count = (text) => countMatches(text, bestPattern(text, query));
  expect(count('balloon, red\nred balloon\nballoon')).toBe(1);
  expect(count('balloon, red\nred big balloon\nballoon')).toBe(2);
  expect(count('balloon\nballoon\nballoon\nred')).toBe(3);
});

test('a match is located in the line where it begins', () => {
  const [pattern] = parseQuery('"a b"').patterns;
  const lines = ['', 'Á b a b', 'no', 'a', '  b a b'];
  expect([0, 1, 2, 3, 9].map((nth) => locateMatch(lines, pattern, nth))).toEqual([
    { index: 1, nth: 0 },
    { index: 1, nth: 1 },
    { index: 3, nth: 0 },
    { index: 4, nth: 0 },
    { index: 4, nth: 0 },
  ]);
});

test('any text is found by itself, and marked where it is', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 1 }),
    fc.constantFrom(...Array.from('ab *_`~[]()>#\\"')),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), (typed) => {
      const parts = marked(typed, `ß\u0301 ${typed} ﬁ`);
      expect(parts).not.toBe(null);
      expect(marked(typed, parts.join(' '))).not.toBe(null);
    }),
    { seed: 15, numRuns: 2000 },
  );
});

test('the longest queries compile, and runs of marks take linear time', () => {
  const words = Array.from({ length: 70 }, (_, index) => index.toString(36)).join(' ');
  const queries = [
    'ﷺ'.repeat(MAX_QUERY_LENGTH),
    `${'ﷺ'.repeat(60)} ${words}`,
    words,
    '*.',
    '"* * * x"',
    '"_ > x"',
  ];
  for (const typed of queries) {
    const { patterns } = parseQuery(typed);
    for (const unit of ['*', '* ', '_ ', ' ', '](', '_ > '])
      expect(
        patterns.slice(0, 2).map((pattern) => countMatches(unit.repeat(300_000), pattern)),
      ).not.toContain(1);
    expect(marked(typed, typed)).not.toBe(null);
  }
});
