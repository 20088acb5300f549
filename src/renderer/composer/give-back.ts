import type { OpenChat } from '../chat/open-chat.ts';
import { reportFailure } from '../ipc/tell.ts';

/** Returns a command that failed to the draft, and says why. */
export function giveBack(chat: OpenChat, draft: string, error: unknown): void {
  chat.dispatch({ type: 'returnToDraft', input: [{ type: 'text', text: draft }] });
  reportFailure(error);
}
