import type { ChatSummary } from '../../preload/contract.ts';
import { needsUser } from '../../preload/needs-user.ts';
import { UNDO_DELETE_MS } from '../../preload/undo.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { showToast } from '../ui/toasts.tsx';
import { groupChats, titleOf } from './chat-order.ts';
import { usePanels } from './panels.ts';
import { showChat, useWorkspace } from './store.ts';

/** The other chats in sidebar order, starting after the one that is shown. */
function chatsAfterShown(showsArchived = usePanels.getState().showsArchived): ChatSummary[] {
  const { chats, shownChatID } = useWorkspace.getState();
  const ordered = groupChats(chats, showsArchived).flatMap((group) => group.chats);
  const index = ordered.findIndex(({ id }) => id === shownChatID);
  return [...ordered.slice(index + 1), ...ordered.slice(0, Math.max(index, 0))];
}

export function showNeighbour(side: 'next' | 'previous'): void {
  const chat = chatsAfterShown().at(side === 'next' ? 0 : -1);
  if (chat) showChat(chat.id);
}

/** A chat that is blocked comes before one that is merely unread. */
export function showNextNeedingUser(): void {
  const waiting = chatsAfterShown(true).filter(needsUser);
  const chat = waiting.find(({ activity }) => activity === 'needsYou') ?? waiting[0];
  if (chat) showChat(chat.id);
  else showToast({ text: 'No other chat needs you.', durationMs: 2000 });
}

function leave({ id }: ChatSummary): void {
  if (useWorkspace.getState().shownChatID === id) showChat(chatsAfterShown()[0]?.id ?? null);
}

export const togglePinned = ({ id, isPinned }: ChatSummary): void =>
  tell('changeChat', { chatID: id, change: { isPinned: !isPinned } });

export function toggleArchived(chat: ChatSummary): void {
  if (!chat.isArchived) leave(chat);
  tell('changeChat', { chatID: chat.id, change: { isArchived: !chat.isArchived } });
}

export function startRenaming({ id }: ChatSummary): void {
  showChat(id);
  usePanels.setState({ isRenaming: true });
}

export function deleteChat(chat: ChatSummary): void {
  leave(chat);
  const action = { label: 'Undo', run: () => tell('undoDelete', { chatID: chat.id }) };
  request('deleteChat', { chatID: chat.id }).then(
    // The offer ends a little before the chance does.
    () => showToast({ text: `Deleted “${titleOf(chat)}”.`, action, durationMs: UNDO_DELETE_MS - 500 }),
    reportFailure,
  );
}
