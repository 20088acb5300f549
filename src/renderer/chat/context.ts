import type { AgentChatState } from '@parley/agent-chat';
import { createContext, use } from 'react';
import { useStore } from 'zustand';
import type { OpenChat } from './open-chat.ts';

export const ChatContext = createContext<OpenChat | null>(null);

export function useChat(): OpenChat {
  const chat = use(ChatContext);
  if (!chat) throw new Error('This component belongs inside a chat.');
  return chat;
}

export const useChatState = <Value>(select: (state: AgentChatState) => Value): Value =>
  useStore(useChat().store, select);

/** Whether a card is open. The choice lives in the store, so it outlasts the card's row. */
export function useExpanded(key: string, byDefault = false): [isExpanded: boolean, toggle: () => void] {
  const chat = useChat();
  const isExpanded = useStore(chat.view, ({ expanded }) => expanded[key] ?? byDefault);
  return [
    isExpanded,
    () => chat.changeView({ expanded: { ...chat.view.getState().expanded, [key]: !isExpanded } }),
  ];
}
