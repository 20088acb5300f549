import { expect, test } from 'vitest';
import { UndoStack } from './undo-stack.ts';

/** Each edit is the field's next text, with what else is unusual about it. Returns all that undo goes through. */
function undoneAfter(...edits) {
  const stack = new UndoStack();
  let state = { text: '', start: 0, end: 0 };
  for (const [text, { inputType = 'insertText', at = 0, selected, isComposing } = {}] of edits) {
    stack.record({ inputType, at, before: { ...state, ...selected }, caretAfter: text.length }, isComposing);
    state = { text, start: text.length, end: text.length };
  }
  const texts = [];
  while ((state = stack.step('undo', state))) texts.push(state.text);
  return texts;
}

const erase = { inputType: 'deleteContentBackward' };

test.each([
  ['typing is one run', [['a'], ['ab'], ['ab\n', { inputType: 'insertLineBreak' }], ['ab\nc']], ['']],
  ['erasing is another', [['a'], ['ab'], ['a', erase], ['', erase], ['c']], ['', 'ab', '']],
  ['a pause ends a run', [['a'], ['ab', { at: 5000 }]], ['a', '']],
  ['moving the caret ends a run', [['a'], ['ba', { selected: { start: 0, end: 0 } }]], ['a', '']],
  ['typing over a selection ends a run', [['a'], ['b', { selected: { start: 0 } }]], ['a', '']],
  ['a paste stands alone', [['a'], ['ab', { inputType: 'insertFromPaste' }], ['abc']], ['ab', 'a', '']],
  ['a composition is never split', [['に'], ['日', { at: 5000, isComposing: true }]], ['']],
])('%s', (_, edits, texts) => expect(undoneAfter(...edits)).toEqual(texts));
