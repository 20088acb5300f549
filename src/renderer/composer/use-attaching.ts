import { isTooLongToEdit } from '@parley/agent-chat';
import { type RefObject, useEffect } from 'react';
import { attachFiles, attachPaste, type GivenFile } from '../attachments/attach.ts';
import { useChat } from '../chat/context.ts';

const filesOf = (data: DataTransfer | null): GivenFile[] =>
  Array.from(data?.items ?? []).flatMap((item) => {
    const file = item.getAsFile();
    return file ? { file, isFolder: item.webkitGetAsEntry()?.isDirectory ?? false } : [];
  });

/** Turns files that are pasted or dropped, and text too long to edit, into attachments. */
export function useAttaching(field: RefObject<HTMLTextAreaElement | null>): void {
  const chat = useChat();
  useEffect(() => {
    // The text is taken before the field sees it, which would also change its line endings.
    function take(event: Event, text: string, files: GivenFile[] = []): void {
      if (files.length === 0 && !isTooLongToEdit(text)) return;
      event.preventDefault();
      if (files.length > 0) attachFiles(chat, files);
      else attachPaste(chat, text);
    }
    function takeTransfer(event: Event, data: DataTransfer | null): void {
      const text = data?.getData('text/plain') ?? '';
      // Office apps copy a picture of the selection along with its text. A copied file has its name as text, but no HTML.
      const isRichText = text !== '' && data?.types.includes('text/html');
      take(event, text, isRichText ? [] : filesOf(data));
    }

    const listening = new AbortController();
    const options = { signal: listening.signal };
    field.current?.addEventListener('paste', (event) => takeTransfer(event, event.clipboardData), options);
    field.current?.addEventListener('beforeinput', (event) => take(event, event.data ?? ''), options);
    addEventListener('drop', (event) => takeTransfer(event, event.dataTransfer), options);

    return () => listening.abort();
  }, [field, chat]);
}
