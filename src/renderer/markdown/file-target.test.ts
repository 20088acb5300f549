import { expect, test } from 'vitest';
import { fileTarget, lineBeside, mentionsIn } from './file-target.ts';

const FILES = [
  'src/a.ts',
  'a.ts',
  'Makefile',
  '.env',
  '~/a.ts',
  '/p/a b.ts',
  'my docs/read me.md',
  '@types/a.ts',
  'app/(auth)/[id].tsx',
  '(auth)/a.ts',
  '文档/说明.md',
  '100%.txt',
];
const fileOf = (target) => target?.paths.find((path) => FILES.includes(path));

const AT_LINE_12 = [
  ':12',
  ':12:3',
  ':12-20',
  ':12–20',
  ':12:3-14:5',
  ':12,15',
  ':L12',
  '#L12',
  '#L12-L20',
  '#L12-20',
  '#L12C3-L14C1',
  '#12',
  '(12)',
  '(12,3)',
  '(12, 3)',
  ' line 12',
  ', line 12',
  ' (line 12)',
  ' (lines 12–20)',
  ' at line 12',
  ' L12',
];

test.each(AT_LINE_12)('"src/a.ts%s" is at line 12, as a whole and in a sentence', (suffix) => {
  const target = fileTarget(`src/a.ts${suffix}`);
  expect([fileOf(target), target.line]).toEqual(['src/a.ts', 12]);
  for (const [before, after] of [
    ['See ', '.'],
    ['It fails (in ', '), twice'],
    ['', ': error'],
    ['请看', '。'],
  ]) {
    const text = `${before}src/a.ts${suffix}${after}`;
    const { start, end, line, ...mention } = mentionsIn(text).find(fileOf);
    expect([start, fileOf(mention), line ?? lineBeside('', text.slice(end))]).toEqual([
      before.length,
      'src/a.ts',
      12,
    ]);
  }
});

test.each([
  ['file:///p/a%20b.ts#L7', '/p/a b.ts', 7],
  ['file://localhost/p/a b.ts', '/p/a b.ts', null],
  ['/p/a\\ b.ts:2', '/p/a b.ts', 2],
  ['"/p/a b.ts"', '/p/a b.ts', null],
  ['@src/a.ts', 'src/a.ts', null],
  ['@types/a.ts', '@types/a.ts', null],
  ['a.ts#install', 'a.ts', null],
  ['a.ts::Suite::test', 'a.ts', null],
  ['a.ts:0', 'a.ts', null],
  ['100%.txt', '100%.txt', null],
  ['Makefile', 'Makefile', null],
])('%s names %s at line %s', (text, path, line) => {
  expect([fileOf(fileTarget(text)), fileTarget(text).line]).toEqual([path, line]);
});

test.each([
  'https://example.com/a.ts',
  'vscode://file/a.ts',
  'file://host/a.ts',
  '//host/a.ts',
  '#a',
  '/',
  '..',
  'a%00.ts\n.',
])('%j names no file', (text) => expect(fileTarget(text)).toBeNull());

test.each([
  ['Edit a.ts, then src/a.ts!', ['a.ts', 'src/a.ts']],
  ['Open my docs/read me.md now.', ['my docs/read me.md']],
  ['[Docs](my docs/read me.md)', ['my docs/read me.md']],
  ['Is it in ~/a.ts? Or .env…', ['~/a.ts', '.env']],
  ["'a.ts', “a.ts” and [a.ts]; a.ts’s end", ['a.ts', 'a.ts', 'a.ts', 'a.ts']],
  ['See app/(auth)/[id].tsx and (auth)/a.ts.', ['app/(auth)/[id].tsx', '(auth)/a.ts']],
  ['Update(src/a.ts) --config=a.ts a.ts,.env', ['src/a.ts', 'a.ts', 'a.ts', '.env']],
  ['Makefile:3 but not the word Makefile', ['Makefile:3']],
  ['见 文档/说明.md。', ['文档/说明.md']],
  ['Ask @src/a.ts or file:///p/a%20b.ts.', ['@src/a.ts', 'file:///p/a%20b.ts']],
  ['Neither lib/a.ts, data.ts, and/or https://example.com/?f=a.ts', []],
])('in %j the files are %j', (text, expected) => {
  const found = mentionsIn(text).filter(fileOf);
  const apart = found.filter(({ start }, index) => found.slice(0, index).every(({ end }) => end <= start));
  expect(apart.map(({ start, end }) => text.slice(start, end))).toEqual(expected);
});

test.each([
  ['See line 12 of ', '', 12],
  ['File "', '", line 12, in main', 12],
  ['', ' has 12 lines', null],
  ['', ' pipeline 12', null],
  ['', '. Line 12 of the next', null],
])('the words %j and %j around a path give line %s', (before, after, line) => {
  expect(lineBeside(before, after)).toBe(line);
});
