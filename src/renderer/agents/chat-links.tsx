import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { useChat } from '../chat/context.ts';
import layout from '../ui/layout.module.css';
import { titleOf } from '../workspace/chat-order.ts';
import { showChat, useWorkspace } from '../workspace/store.ts';
import styles from './agents.module.css';

/** The chat that this one goes on from, and those that go on from it. */
export function ChatLinks(): ReactNode {
  const { id } = useChat();
  const linked = useWorkspace(
    useShallow(({ chats }) => {
      const from = chats.find((chat) => chat.id === id)?.continuedFrom;
      return chats.filter((chat) => chat.id === from || chat.continuedFrom === id);
    }),
  );
  if (linked.length === 0) return null;

  const { agents } = useWorkspace.getState();
  return (
    <nav className={`${layout.column} ${styles.links}`} aria-label="Linked chats">
      {linked.map((chat) => (
        <button
          key={chat.id}
          type="button"
          className={layout.truncated}
          title={titleOf(chat)}
          onClick={() => showChat(chat.id)}
        >
          {chat.continuedFrom === id ? 'Continued with' : 'Continued from'}{' '}
          {agents.find(({ kind }) => kind === chat.agentKind)?.name}: {titleOf(chat)}
        </button>
      ))}
    </nav>
  );
}
