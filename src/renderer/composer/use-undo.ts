import { type RefObject, useEffect } from 'react';
import { flushSync } from 'react-dom';
import { useChat } from '../chat/context.ts';
import { matchesShortcut } from '../commands/shortcuts.ts';
import { isMac } from '../ipc/bridge.ts';
import { type FieldState, UndoStack } from './undo-stack.ts';

function directionOf(event: KeyboardEvent): 'undo' | 'redo' | null {
  if (matchesShortcut(event, 'CmdOrCtrl+Z')) return 'undo';
  const isRedo =
    matchesShortcut(event, 'CmdOrCtrl+Shift+Z') || (!isMac && matchesShortcut(event, 'CmdOrCtrl+Y'));
  return isRedo ? 'redo' : null;
}

/**
 * Undo and redo for the draft. Chromium's own ends a run of typing whenever the page changes,
 * as it does all through a reply, and knows nothing of completions, recalled prompts or sending.
 */
export function useUndo(field: RefObject<HTMLTextAreaElement | null>): void {
  const { store, dispatch } = useChat();
  useEffect(() => {
    const element = field.current;
    if (!element) return undefined;
    const stack = new UndoStack();
    const fieldState = (): FieldState => ({
      text: element.value,
      start: element.selectionStart,
      end: element.selectionEnd,
    });
    let input: { inputType: string; before: FieldState } | null = null;
    let [isStepping, isComposing] = [false, false];

    const step = (direction: 'undo' | 'redo', event: Event): void => {
      event.preventDefault();
      const state = stack.step(direction, fieldState());
      if (!state) return;
      isStepping = true;
      flushSync(() => dispatch({ type: 'inputChanged', text: state.text }));
      isStepping = false;
      element.setSelectionRange(state.start, state.end);
    };

    const listening = new AbortController();
    const options = { signal: listening.signal };
    element.addEventListener(
      'keydown',
      (event) => {
        const direction = !event.isComposing && directionOf(event);
        if (direction) step(direction, event);
      },
      options,
    );
    element.addEventListener(
      'beforeinput',
      (event) => {
        const { inputType } = event;
        if (inputType === 'historyUndo') step('undo', event);
        else if (inputType === 'historyRedo') step('redo', event);
        else input = { inputType, before: fieldState() };
      },
      options,
    );
    element.addEventListener('compositionend', () => (isComposing = false), options);

    const unsubscribe = store.subscribe(({ inputDraft }, { inputDraft: text }) => {
      if (inputDraft === text || isStepping) return;
      // A change that Parley makes has not reached the field yet.
      const { inputType, before } = (element.value === inputDraft && input) || {
        inputType: '',
        before: { ...fieldState(), text },
      };
      stack.record(
        { inputType, before, at: performance.now(), caretAfter: element.selectionEnd },
        isComposing && inputType !== '',
      );
      isComposing = inputType === 'insertCompositionText';
      input = null;
    });
    return () => {
      listening.abort();
      unsubscribe();
    };
  }, [field, store, dispatch]);
}
