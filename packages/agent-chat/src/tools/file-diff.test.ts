import { expect, test } from 'vitest';
import { diffOfChange } from './file-diff.ts';

const replace = (oldText, newText, everywhere = false) => ({
  type: 'replace',
  replacements: [{ oldText, newText, everywhere }],
});

test('has real line numbers and context when the file is known', () => {
  expect(diffOfChange(replace('6', '$&'), '1\n2\n3\n4\n5\n6\n')).toEqual([
    { oldStart: 3, newStart: 3, lines: [' 3', ' 4', ' 5', '-6', '+$&'] },
  ]);
});

test('shows every place that a replace-all changes', () => {
  expect(diffOfChange(replace('a', 'b', true), 'a\nx\na\n')[0].lines).toEqual(['-a', '+b', ' x', '-a', '+b']);
});

test('shows what a write destroys', () => {
  expect(diffOfChange({ type: 'write', content: 'new\n' }, 'old\n')[0].lines).toEqual(['-old', '+new']);
});

test('invents no line numbers when the change does not apply', () => {
  expect(diffOfChange(replace('a', 'b'), 'x\n')).toEqual([
    { oldStart: null, newStart: null, lines: ['-a', '+b'] },
  ]);
});
