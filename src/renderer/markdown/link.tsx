import type { MouseEvent, ReactNode } from 'react';
import { isWebLink } from '../../preload/links.ts';
import { useChat } from '../chat/context.ts';
import { tell } from '../ipc/tell.ts';
import { fileTarget } from './file-target.ts';

/** A web link opens in the browser, and a file in the editor. Any other link is only its text. */
export function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const { id: chatID } = useChat();
  const file = fileTarget(href);
  if (!file && !isWebLink(href)) return children;

  function open(event: MouseEvent): void {
    event.preventDefault();
    if (file) tell('openFile', { chatID, ...file });
    else tell('openLink', { url: href });
  }
  return (
    <a href={href} title={href} draggable={false} onClick={open}>
      {children}
    </a>
  );
}
