import { isTooLongToEdit, MAX_ATTACHMENT_BYTES } from '@parley/agent-chat';
import { type RefObject, useEffect } from 'react';
import { useChat } from '../chat/context.ts';
import { reportFailure } from '../ipc/tell.ts';
import { attachFiles, overLimit } from './attachments.ts';

/** Turns files that are pasted or dropped, and text too long to edit, into attachments. */
export function useAttaching(field: RefObject<HTMLTextAreaElement | null>): void {
  const chat = useChat();
  useEffect(() => {
    // The text is taken before the field sees it, which would also change its line endings.
    function take(event: Event, text: string, files: File[] = []): void {
      if (files.length === 0 && !isTooLongToEdit(text)) return;
      event.preventDefault();
      if (files.length > 0) void attachFiles(chat, files);
      else if (text.length > MAX_ATTACHMENT_BYTES) reportFailure(overLimit('The text'));
      else chat.attach({ type: 'text', text });
    }
    function takeTransfer(event: Event, data: DataTransfer | null): void {
      const text = data?.getData('text/plain') ?? '';
      // Office apps copy a picture of the selection along with its text. A copied file has its name as text, but no HTML.
      const isRichText = text !== '' && data?.types.includes('text/html');
      take(event, text, isRichText ? [] : Array.from(data?.files ?? []));
    }

    const listening = new AbortController();
    const options = { signal: listening.signal };
    field.current?.addEventListener('paste', (event) => takeTransfer(event, event.clipboardData), options);
    field.current?.addEventListener('beforeinput', (event) => take(event, event.data ?? ''), options);
    addEventListener('drop', (event) => takeTransfer(event, event.dataTransfer), options);

    return () => listening.abort();
  }, [field, chat]);
}
