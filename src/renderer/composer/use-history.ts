import { type KeyboardEvent, useRef } from 'react';
import { useChat } from '../chat/context.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';

/** Up and Down go through the project's earlier prompts, but only from an empty draft, so that none is lost. */
export function useHistory(): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const chat = useChat();
  const browsing = useRef<{ prompts: Promise<string[]>; index: number; shown: string } | null>(null);

  async function step(by: number): Promise<void> {
    const own = browsing.current;
    const prompts = (await own?.prompts) ?? [];
    if (!own || chat.store.getState().inputDraft !== own.shown) return;
    own.index = Math.max(-1, Math.min(prompts.length - 1, own.index + by));
    chat.dispatch({ type: 'inputChanged', text: (own.shown = prompts[own.index] ?? '') });
  }

  return ({ key, shiftKey, metaKey, altKey, currentTarget: { value, selectionStart } }) => {
    const by = { ArrowUp: 1, ArrowDown: -1 }[key];
    if (!by || shiftKey || metaKey || altKey) return false;
    if (value !== browsing.current?.shown) browsing.current = null;
    if (!browsing.current && (value !== '' || by < 0)) return false;
    // Within a recalled prompt of several lines, the keys move the caret until it reaches the edge.
    const isMidway =
      selectionStart < value.length &&
      (by > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes('\n');
    if (isMidway) return false;
    browsing.current ??= { prompts: request('promptHistory', { chatID: chat.id }), index: -1, shown: '' };
    step(by).catch(reportFailure);
    return true;
  };
}
