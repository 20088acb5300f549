import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { technicalProse } from '../../../e2e/support/technical-prose.ts';
import { MarkdownStream } from './markdown-stream.ts';
import { directionOf } from './syntax/direction.ts';
import { markedUp } from './test-text.ts';

const { raw } = String;

describe('every character of technical prose is shown', () => {
  test.each([
    ['a paragraph', (text) => text, (text) => text],
    ['a heading', (text) => `## ${text}`, (text) => `⟦heading:${text}⟧`],
    ['an item in a quote', (text) => `> - ${text}\n>   ${text}`, (text) => `⟦quote:⟦item:${text}\n${text}⟧⟧`],
    ['bold text', (text) => `**${text}**`, (text) => `⟦strong:${text}⟧`],
    ['a cell', (text) => `| A |\n|---|\n| ${text} |`, (text) => `A\n${text.replaceAll('<br>', '⟦break:⟧')}`],
  ])('in %s', (_, written, shown) => {
    fc.assert(
      fc.property(technicalProse, (text) => {
        expect(markedUp(written(text))).toBe(shown(text));
      }),
      { seed: 13, numRuns: 2000 },
    );
  });

  test('while it streams, but for the last few, which may wait', () => {
    fc.assert(
      fc.property(technicalProse, (text) => {
        for (let end = 1; end <= text.length; end++) {
          const shown = markedUp(text.slice(0, end), false);
          expect(text.slice(0, shown.length)).toBe(shown);
          expect(end - shown.length).toBeLessThan(12);
        }
      }),
      { seed: 14, numRuns: 300 },
    );
  });
});

test.each([
  'Wait 1~2 s, or 5~9 (~40 kB, ~7 kB)',
  'char *a, *b; int **p; x = ~~y',
  '/* a */ and /** b */ and .*foo.*',
  raw`C:\temp\ and \\host\share\ and src\__init__.py and ¯\_(ツ)_/¯`,
  'docker run \\\n--rm \\\nimage',
  raw`grep '\(a\|b\)' and \(foo\) and \[a-z\]+ and \[.*\]`,
  'It costs $5 or $10, rated $$ or $$$, and kill $$ ends $$',
  '[unused]: a note\n[key]: string\n[//]: # (hidden)\n[^1]: a footnote [key]',
  '42.',
  '-',
  '#',
  '>= 5 and\n>>> import os',
  '* * * * * run.sh',
  'a\n=',
  '面积=长*宽*高',
])('%j is shown as written', (text) => {
  expect(markedUp(text)).toBe(text);
});

test.each([
  ['*a* _b_ **c** __d e__ ***f*** ~~g~~', '⟦em:a⟧ ⟦em:b⟧ ⟦strong:c⟧ ⟦strong:d e⟧ ⟦em:⟦strong:f⟧⟧ ⟦del:g⟧'],
  ['**a *b*** ***c** d* **_e_**', '⟦strong:a ⟦em:b⟧⟧ ⟦em:⟦strong:c⟧ d⟧ ⟦strong:⟦em:e⟧⟧'],
  [
    '**src/** **.env** **/help** **a**/**b** *c*/*d*',
    '⟦strong:src/⟧ ⟦strong:.env⟧ ⟦strong:/help⟧ ⟦strong:a⟧/⟦strong:b⟧ ⟦em:c⟧/⟦em:d⟧',
  ],
  ['**A**pp un**believ**able **Note:**text', '⟦strong:A⟧pp un⟦strong:believ⟧able ⟦strong:Note:⟧text'],
  [
    '**Costs $5** **`a`** **50%** **C++**, non-*empty*',
    '⟦strong:Costs $5⟧ ⟦strong:⟦code:a⟧⟧ ⟦strong:50%⟧ ⟦strong:C++⟧, non-⟦em:empty⟧',
  ],
  [
    '**注意：**这是**「重点」**和*强调*，~~删除。~~了',
    '⟦strong:注意：⟧这是⟦strong:「重点」⟧和⟦em:强调⟧，⟦del:删除。⟧了',
  ],
  [
    'これは**`code`**です。**API(v2)**를 API**重要**',
    'これは⟦strong:⟦code:code⟧⟧です。⟦strong:API(v2)⟧를 API⟦strong:重要⟧',
  ],
  ['**第1步：**2个 和**A**和**B**', '⟦strong:第1步：⟧2个 和⟦strong:A⟧和⟦strong:B⟧'],
  [
    'و**مهم** ו**חשוב** คือ**สำคัญ**มาก **важно** **ज़रूरी**',
    'و⟦strong:مهم⟧ ו⟦strong:חשוב⟧ คือ⟦strong:สำคัญ⟧มาก ⟦strong:важно⟧ ⟦strong:ज़रूरी⟧',
  ],
  [raw`\*not\* snake\_case \[1\] \$5`, '*not* snake_case [1] $5'],
  ['_(optional)_ *(soon)*', '⟦em:(optional)⟧ ⟦em:(soon)⟧'],
  [raw`1\. one`, '1. one'],
  ['## #1 Priority', '⟦heading:#1 Priority⟧'],
  ['*https://a.b/c@^2?d=e|f*g*', '⟦em:⟦link https://a.b/c@^2?d=e|f*g:https://a.b/c@^2?d=e|f*g⟧⟧'],
  ['**https://a.b**c', '⟦strong:⟦link https://a.b:https://a.b⟧⟧c'],
  [
    '[a](b.ts) ![c](http://d) <https://e.f>',
    '⟦link b.ts:a⟧ ⟦image http://d:c⟧ ⟦link https://e.f:https://e.f⟧',
  ],
  [
    '(https://a.b/c_(d)_e). **www.f.g** h@i.jk',
    '(⟦link https://a.b/c_(d)_e:https://a.b/c_(d)_e⟧). ⟦strong:⟦link http://www.f.g:www.f.g⟧⟧ ⟦link mailto:h@i.jk:h@i.jk⟧',
  ],
  ['见https://a.b/c获取，', '见⟦link https://a.b/c:https://a.b/c⟧获取，'],
  ['[a][r]\n\n[r]: ./b.ts', '⟦link ./b.ts:a⟧\n[r]: ./b.ts'],
  [
    raw`So \(a*b\), \(x\), $$c_1$$ and \[ d^2 \].`,
    raw`So ⟦maths:\(a*b\)⟧, ⟦maths:\(x\)⟧, ⟦maths:$$c_1$$⟧ and ⟦maths:\[ d^2 \]⟧.`,
  ],
  [raw`设\(n\)为 m\(^2\) **\(y\)**`, raw`设⟦maths:\(n\)⟧为 m⟦maths:\(^2\)⟧ ⟦strong:⟦maths:\(y\)⟧⟧`],
  ['Then:\n$$\na\n+ b\n=\n\nc\n$$\nEnd', 'Then:\n⟦maths block:$$\na\n+ b\n=\n\nc\n$$⟧\nEnd'],
  ['- \\[\n  a\n  \\]', '⟦item:⟦maths block:\\[\na\n\\]⟧⟧'],
  [
    '| `a|b` | c |\n|-|-|\n| `d || e` | f<br/>g | h |\n| i \\| j |',
    '⟦code:a|b⟧\tc\n⟦code:d || e⟧\tf⟦break:⟧g | h\ni | j\t',
  ],
  ['| a | b |\n|-|-|\n| ` | ` |\n| \\(|x|\\) | c |', 'a\tb\n`\t`\n⟦maths:\\(|x|\\)⟧\tc'],
])('%j is markup', (text, shown) => {
  expect(markedUp(text)).toBe(shown);
});

test('list numbers are as written, but one that repeats counts up', () => {
  const numbers = (text) =>
    new MarkdownStream().update(text, true)[0].leaves.map(({ path }) => path[1].number);
  expect(numbers('3. a\n2. b\n2019. c')).toEqual([3, 2, 2019]);
  expect(numbers('1. a\n1. b\n1. c')).toEqual([1, 2, 3]);
});

test.each([
  ['React היא ספרייה לבניית ממשקים', 'rtl'],
  ['`npm run build` و `npm test`', 'rtl'],
  ['שלום is how you say hello in Hebrew', 'ltr'],
  ['The word سلام means peace', 'ltr'],
  ['42 `a`', undefined],
])('%j runs %s', (text, direction) => {
  expect(directionOf(text)).toBe(direction);
});

test.each(['> ', '- ', '1. > '])('%j nests only so deep, and the rest shows as written', (mark) => {
  const [{ leaves }] = new MarkdownStream().update(`${mark.repeat(500)}word`, true);
  expect(leaves[0].path.filter(({ type }) => type !== 'list')).toHaveLength(24);
  expect(leaves[0].text.endsWith(`${mark.repeat(476)}word`)).toBe(true);
});

test('emphasis nests only so deep', () => {
  expect(markedUp(`${'*a '.repeat(600)}b${' c*'.repeat(600)}`).match(/⟦em/g)).toHaveLength(12);
});
