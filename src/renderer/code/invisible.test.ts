import { expect, test } from 'vitest';
import { diffLines } from './diff-lines.ts';
import { reveal, revealInvisible, shorten } from './invisible.ts';

test.each(
  '0000 000D 001B 0085 00AD 034F 061C 115F 180E 200B 200D 2028 202E 2062 2066 3164 FE0F FEFF E0041 E0100'.split(
    ' ',
  ),
)('U+%s is revealed', (code) => {
  expect(revealInvisible(`a${String.fromCodePoint(Number.parseInt(code, 16))}b`)).toBe(`a⟨U+${code}⟩b`);
});

test('ordinary text, indentation and emoji are left alone', () => {
  const text = `if (é) {\n\n\n${' '.repeat(32)}say('世界 ❤️ 👩‍💻 1️⃣');\n\t}`;
  expect(reveal(text)).toBe(text);
});

test('marks that hide behind an emoji are revealed', () => {
  expect(reveal('😀\u{e0041}\u200d')).toBe('😀⟨U+E0041⟩⟨U+200D⟩');
});

test.each([
  ['\n'.repeat(400), '\n⟨399 blank lines⟩\n'],
  [`${'\n \t'.repeat(10)}`, '\n⟨9 blank lines⟩\n \t'],
  [' '.repeat(3000), ' ⟨3,000 spaces⟩ '],
  [' \t'.repeat(20), ' ⟨20 spaces, 20 tabs⟩ '],
  ['\u00a0', '⟨U+00A0⟩'],
  ['\u2800'.repeat(500), '⟨U+2800 ×500⟩'],
  ['\u200b'.repeat(500), '⟨U+200B ×500⟩'],
])('blanks are counted (%#)', (blanks, shown) => {
  expect(reveal(`ls${blanks}rm`)).toBe(`ls${shown}rm`);
});

test('a diff counts its blank lines, and keeps its line numbers', () => {
  const lines = ['+a', ...Array.from({ length: 300 }, () => '+ '), '+b'];
  expect(diffLines([{ oldStart: 1, newStart: 1, lines }], true)).toMatchObject([
    { number: 1, text: 'a' },
    { number: 2, text: '⟨300 blank lines⟩' },
    { number: 302, text: 'b' },
  ]);
});

test('a shortened text says how much is missing', () => {
  expect(shorten('abcdef', 2)).toBe('ab… (4 more characters)');
});
