import { create } from 'zustand';
import { usePanels } from '../workspace/panels.ts';
import { selectShownChat, useWorkspace } from '../workspace/store.ts';
import { OpenChat } from './open-chat.ts';

/** Only the chat in sight is open, so those out of sight cost the window nothing. */
export const useShownChat = create<{ chat: OpenChat | null }>(() => ({ chat: null }));

useWorkspace.subscribe((workspace) => {
  const summary = selectShownChat(workspace);
  const { chat } = useShownChat.getState();
  if (summary?.id === chat?.id && summary?.folder === chat?.folder) return;
  usePanels.setState({ rewindTurnID: null });
  chat?.close();
  useShownChat.setState({ chat: summary ? new OpenChat(summary) : null });
});
