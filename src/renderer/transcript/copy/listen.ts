import type { List } from 'immutable';
import { wholeText } from '../../attachments/content.ts';
import type { OpenChat } from '../../chat/open-chat.ts';
import { reportFailure, tell } from '../../ipc/tell.ts';
import type { Row } from '../row.ts';
import { type Copied, selectedMarkdown } from './selected-markdown.ts';

/** In a dialog or a side pane. */
const isUserElsewhere = (): boolean =>
  document.querySelector('dialog[open]') !== null ||
  [document.activeElement, getSelection()?.anchorNode?.parentElement].some((place) =>
    place?.closest('aside'),
  );

/** Gives Select All and Copy their meaning for a transcript, of which only a few rows are ever drawn. */
export function listenForCopy(
  transcript: HTMLElement,
  chat: OpenChat,
  rows: () => List<Row>,
  signal: AbortSignal,
): void {
  // From the key or the menu, Select All starts at the body, unless a field or a terminal has the focus.
  function selectAll(event: Event): void {
    if (event.target !== document.body || isUserElsewhere() || rows().isEmpty()) return;
    event.preventDefault();
    getSelection()?.selectAllChildren(transcript);
  }

  function copy(event: ClipboardEvent): void {
    const selection = getSelection();
    const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
    if (!range || range.collapsed || !transcript.contains(range.commonAncestorContainer)) return;
    if (range.startContainer === transcript && range.endContainer === transcript) {
      event.preventDefault();
      return tell('copyChat', { chatID: chat.id });
    }
    const parts = selectedMarkdown(transcript, range, rows(), chat);
    const text = parts.map((part) => (typeof part === 'string' ? part : part.text)).join('');
    if (text === '') return;
    event.preventDefault();
    if (parts.some((part) => typeof part !== 'string' && part.stored))
      copyFetched(parts).catch(reportFailure);
    else event.clipboardData?.setData('text/plain', text);
  }

  document.addEventListener('selectstart', selectAll, { signal });
  document.addEventListener('copy', copy, { signal });
}

async function copyFetched(parts: readonly Copied[]): Promise<void> {
  const texts = await Promise.all(
    parts.map(async (part) => (typeof part === 'string' ? part : wholeText(part))),
  );
  await navigator.clipboard.writeText(texts.join(''));
}
