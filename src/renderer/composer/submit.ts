import { afterAttaching } from '../attachments/attach.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { focusComposer } from './focus.ts';
import { interceptShellCommand } from './shell-commands.tsx';
import { interceptCommand } from './slash-commands.ts';

/** Sends the draft, unless it is a command that the window carries out itself. */
export function submitDraft(chat: OpenChat, type: 'sendMessage' | 'steerWithDraft'): void {
  focusComposer();
  const { inputDraft } = chat.store.getState();
  if (!interceptShellCommand(chat, inputDraft) && !interceptCommand(chat, inputDraft))
    afterAttaching(chat, () => chat.dispatch({ type }));
}
