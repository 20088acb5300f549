import type { List } from 'immutable';
import { type RefObject, useEffect, useMemo, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { listenForCopy } from './copy/listen.ts';
import { holdSelection, rowAround } from './hold-selection.ts';
import type { Row } from './row.ts';

/** Returns the rows at the selection's ends, which must stay mounted. Copying fills in those between from the model. */
export function useSelection(
  transcript: RefObject<HTMLElement | null>,
  rows: () => List<Row>,
  firstKey: string | undefined,
): readonly number[] {
  const chat = useChat();
  const [ends, setEnds] = useState('');

  useEffect(() => {
    function selectedRows(): [HTMLElement, HTMLElement] | null {
      const selection = getSelection();
      const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
      const [first, last] = [rowAround(range?.startContainer), rowAround(range?.endContainer)];
      return first && last ? [first, last] : null;
    }

    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener(
      'selectionchange',
      () =>
        setEnds(
          selectedRows()
            ?.map(({ dataset }) => dataset.row)
            .join('\n') ?? '',
        ),
      { signal },
    );
    holdSelection(signal);
    if (transcript.current) listenForCopy(transcript.current, chat, rows, signal);
    return () => listening.abort();
  }, [transcript, chat, rows]);

  // Indexes shift only when earlier turns load, which changes the first row.
  return useMemo(
    () =>
      ends && firstKey ? ends.split('\n').map((end) => rows().findLastIndex(({ key }) => key === end)) : [],
    [ends, rows, firstKey],
  );
}
