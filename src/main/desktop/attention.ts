import { basename } from 'node:path';
import type { SessionID } from '@parley/agent-chat';
import { app, Notification } from 'electron';
import type { ChatSummary } from '../../preload/contract.ts';
import { needsUser } from '../../preload/needs-user.ts';
import type { Workspace } from '../workspace/workspace.ts';

function newsOf(chat: ChatSummary, before: ChatSummary | undefined): string | null {
  if (!before || chat.activity === before.activity) return null;
  if (chat.activity === 'needsYou') return 'Needs your approval';
  if (chat.activity === 'failed') return 'Failed';
  return chat.activity === 'idle' && chat.isUnread ? 'Finished' : null;
}

/** Tells the user, by notification and dock badge, of chats that are out of sight. */
export function callForAttention(workspace: Workspace, open: (id: SessionID) => void): void {
  // Also keeps each from being garbage-collected, which would lose its click.
  const notifications = new Map<SessionID, Notification>();
  const withdraw = (id: SessionID): void => {
    notifications.get(id)?.close();
    notifications.delete(id);
  };
  const updateBadge = (): void => void app.setBadgeCount(workspace.chats.summaries.filter(needsUser).length);

  workspace.chats.on('changed', (chat, before) => {
    updateBadge();
    const news = newsOf(chat, before);
    if (news || !needsUser(chat)) withdraw(chat.id);
    if (!news || workspace.isInSight(chat.id) || !workspace.settings.notifications) return;
    const notification = new Notification({
      title: chat.title ?? 'New chat',
      subtitle: basename(chat.folder),
      body: news,
    });
    notifications.set(
      chat.id,
      notification.on('click', () => open(chat.id)),
    );
    // macOS shows none for an app that is not signed, as when it runs from a checkout.
    notification.on('failed', () => app.dock?.bounce());
    notification.show();
  });
  workspace.chats.on('removed', (id) => {
    withdraw(id);
    updateBadge();
  });
  updateBadge();
}
