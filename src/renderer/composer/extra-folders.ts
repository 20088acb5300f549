import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';

function changeFolders(
  { store, dispatch }: OpenChat,
  change: (folders: readonly string[]) => string[],
): void {
  dispatch({
    type: 'optionsChosen',
    options: { extraFolders: change(store.getState().configuration.extraFolders ?? []) },
  });
}

/** With no path, asks for one. */
export async function addFolder(chat: OpenChat, path: string | null): Promise<void> {
  const folder = await request('chooseFolder', { chatID: chat.id, path });
  if (folder) changeFolders(chat, (folders) => [...new Set([...folders, folder])]);
}

export const removeFolder = (chat: OpenChat, folder: string): void =>
  changeFolders(chat, (folders) => folders.filter((other) => other !== folder));
