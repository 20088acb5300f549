import type { List } from 'immutable';
import { useEffect, useMemo, useState } from 'react';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { describeCall } from '../tools/describe-call.ts';
import { holdSelection, rowAround } from './hold-selection.ts';
import { textOfMessage } from './hover-actions.tsx';
import type { Row } from './row.ts';

function textOfRow(row: Row, { store, folder }: OpenChat): string {
  if (row.type === 'prompt') return `${textOfMessage(row.message)}\n\n`;
  if (row.type === 'markdown') {
    return row.piece.type === 'code'
      ? `${row.piece.lines.join('\n')}\n${row.piece.isLast ? '\n' : ''}`
      : row.piece.isLast
        ? `${row.piece.source.trimEnd()}\n\n`
        : row.piece.source;
  }
  if (row.type !== 'tools') return '';
  const calls = row.ids
    .flatMap((id) => store.getState().toolCalls.get(id) ?? [])
    .map((call) => describeCall(call, folder));
  return calls.map(({ verb, subject }) => `${verb} ${subject}\n`).join('');
}

/** The selection's text as the browser would copy it, with one end moved to the edge of its row. */
function selectedWithin(selection: Selection, row: HTMLElement, end: 'first' | 'last'): string {
  const whole = selection.getRangeAt(0);
  const part = whole.cloneRange();
  if (end === 'first') part.setEndAfter(row);
  else part.setStartBefore(row);
  const select = (range: Range): void => {
    selection.removeAllRanges();
    selection.addRange(range);
  };
  select(part);
  const text = selection.toString();
  select(whole);
  return text;
}

/** Returns the rows at the selection's ends, which must stay mounted. Copying fills in those between from the model. */
export function useSelection(rows: () => List<Row>, firstKey: string | undefined): readonly number[] {
  const chat = useChat();
  const [ends, setEnds] = useState('');

  useEffect(() => {
    function selectedRows(): [HTMLElement, HTMLElement] | null {
      const selection = getSelection();
      const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
      const [first, last] = [rowAround(range?.startContainer), rowAround(range?.endContainer)];
      return first && last ? [first, last] : null;
    }
    function copy(event: ClipboardEvent): void {
      const [selection, [first, last] = []] = [getSelection(), selectedRows() ?? undefined];
      if (!selection || !first || !last || first === last) return;
      const indexOf = ({ dataset }: HTMLElement): number =>
        rows().findLastIndex(({ key }) => key === dataset.row);
      const between = rows().slice(indexOf(first) + 1, indexOf(last));
      if (between.every(({ key }) => document.querySelector(`[data-row="${CSS.escape(key)}"]`) !== null))
        return;
      event.preventDefault();
      const middle = between.map((row) => textOfRow(row, chat)).join('');
      event.clipboardData?.setData(
        'text/plain',
        `${selectedWithin(selection, first, 'first').trimEnd()}\n${middle}${selectedWithin(selection, last, 'last')}`,
      );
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
    document.addEventListener('copy', copy, { signal });
    return () => listening.abort();
  }, [chat, rows]);

  // Indexes shift only when earlier turns load, which changes the first row.
  return useMemo(
    () =>
      ends && firstKey ? ends.split('\n').map((end) => rows().findLastIndex(({ key }) => key === end)) : [],
    [ends, rows, firstKey],
  );
}
