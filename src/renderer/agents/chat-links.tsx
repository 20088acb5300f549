import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { ChatSummary } from '../../preload/contract.ts';
import { formatTime } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { byRecency, titleOf } from '../workspace/chat-order.ts';
import { selectShownChat, showChat, useWorkspace } from '../workspace/store.ts';
import styles from './agents.module.css';

/** Older ones are in the archive. */
const MAX_LINKS = 4;

function labelOf(own: ChatSummary, other: ChatSummary): string {
  const isSource = own.continuedFrom === other.id;
  const { relation, updatedAt } = isSource ? own : other;
  if (relation === 'rewind')
    return isSource ? `Dropped from ${titleOf(other)}` : `Turns dropped at ${formatTime(updatedAt)}`;
  if (relation === 'fork') return `${isSource ? 'Forked from' : 'Forked to'} ${titleOf(other)}`;
  const agent = useWorkspace.getState().agents.find(({ kind }) => kind === other.agentKind);
  return `Continued ${isSource ? 'from' : 'with'} ${agent?.name}: ${titleOf(other)}`;
}

/** The chat that this one comes from, and those that come from it. */
export function ChatLinks(): ReactNode {
  const own = useWorkspace(selectShownChat);
  const linked = useWorkspace(
    useShallow(({ chats }) =>
      byRecency(
        chats.filter((chat) => own && (chat.id === own.continuedFrom || chat.continuedFrom === own.id)),
      ).slice(0, MAX_LINKS),
    ),
  );
  if (!own || linked.length === 0) return null;

  return (
    <nav className={`${layout.column} ${styles.links}`} aria-label="Linked chats">
      {linked.map((chat) => (
        <button
          key={chat.id}
          type="button"
          className={layout.truncated}
          title={labelOf(own, chat)}
          onClick={() => showChat(chat.id)}
        >
          {labelOf(own, chat)}
        </button>
      ))}
    </nav>
  );
}
