import { create } from 'zustand';
import { selectShownChat, useWorkspace } from '../workspace/store.ts';
import { OpenChat } from './open-chat.ts';

/** Only the chat in sight is open, so those out of sight cost the window nothing. */
export const useShownChat = create<{ chat: OpenChat | null }>(() => ({ chat: null }));

useWorkspace.subscribe((workspace) => {
  const summary = selectShownChat(workspace);
  const { chat } = useShownChat.getState();
  if (summary?.id === chat?.id) return;
  chat?.close();
  useShownChat.setState({ chat: summary ? new OpenChat(summary) : null });
});
