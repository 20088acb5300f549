import { type RefObject, useLayoutEffect, useRef } from 'react';
import { useChat } from '../chat/context.ts';

const isChoice = ({ type }: HTMLInputElement): boolean => type === 'radio' || type === 'checkbox';

/** Keeps what the user has typed or ticked in a request, as the draft is kept: through a switch of chat or a reload. */
export function useKeptInputs(id: string): RefObject<HTMLElement | null> {
  const chat = useChat();
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = panel.current;
    const inputs = [...(element?.querySelectorAll<HTMLInputElement>('form input') ?? [])];
    const kept = chat.view.getState().requestDraft;
    for (const [index, value] of kept?.id === id ? kept.inputs.entries() : []) {
      Object.assign(inputs[index] ?? {}, typeof value === 'boolean' ? { checked: value } : { value });
    }
    const keep = (): void =>
      chat.changeView({
        requestDraft: { id, inputs: inputs.map((input) => (isChoice(input) ? input.checked : input.value)) },
      });
    element?.addEventListener('input', keep);
    return () => element?.removeEventListener('input', keep);
  }, [chat, id]);
  return panel;
}
