import type { MouseEvent } from 'react';
import type { Payload } from '../../preload/contract.ts';
import { tell } from '../ipc/tell.ts';

type Handlers = Record<'onClick' | 'onContextMenu', (event: MouseEvent) => void>;

const hasSelection = (): boolean => getSelection()?.type === 'Range';

function handlers(open: (element: Element) => void, showMenu: (element: Element) => void): Handlers {
  const instead = (act: typeof open) => (event: MouseEvent) => {
    event.preventDefault();
    act(event.currentTarget);
  };
  return { onClick: instead(open), onContextMenu: instead(showMenu) };
}

/** What a click and a right-click do on an element that stands for a file. */
export const fileActions = (fileOf: (element: Element) => Payload<'openFile'>): Handlers =>
  handlers(
    (element) => tell('openFile', fileOf(element)),
    (element) => tell('showFileMenu', { ...fileOf(element), hasSelection: hasSelection() }),
  );

export const webLinkActions = (url: string): Handlers =>
  handlers(
    () => tell('openLink', { url }),
    () => tell('showLinkMenu', { url, hasSelection: hasSelection() }),
  );
