import { Menu } from '@base-ui/react/menu';
import type { SessionID } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { hasCapability } from '../agents/capabilities.ts';
import { removeWorktree } from '../changes/remove-worktree.tsx';
import { reportFailure, tell } from '../ipc/tell.ts';
import { openAsTerminal } from '../terminal/terminal-actions.ts';
import { deleteChat, startRenaming, toggleArchived, togglePinned } from '../workspace/chat-actions.ts';
import { usePanels } from '../workspace/panels.ts';
import { showChat, useWorkspace } from '../workspace/store.ts';
import styles from './sidebar.module.css';

export default function ChatMenu({ chatID, anchor }: { chatID: SessionID; anchor: DOMRect }): ReactNode {
  const chat = useWorkspace(({ chats }) => chats.find(({ id }) => id === chatID));
  if (!chat) return null;
  return (
    <Menu.Root open onOpenChange={() => usePanels.setState({ chatMenu: null })}>
      <Menu.Portal container={document.querySelector('main')}>
        <Menu.Positioner
          className={styles.positioner}
          anchor={{ getBoundingClientRect: () => anchor }}
          align="start"
          sideOffset={4}
        >
          {/* Renaming takes the focus, and must not lose it to the menu's closing. */}
          <Menu.Popup
            className={styles.menu}
            aria-label="Chat actions"
            finalFocus={() => !usePanels.getState().isRenaming}
          >
            <Menu.Item onClick={() => startRenaming(chat)}>Rename</Menu.Item>
            <Menu.Item onClick={() => togglePinned(chat)}>{chat.isPinned ? 'Unpin' : 'Pin'}</Menu.Item>
            <Menu.Item onClick={() => toggleArchived(chat)}>
              {chat.isArchived ? 'Unarchive' : 'Archive'}
            </Menu.Item>
            <Menu.Item
              onClick={() => {
                showChat(chatID);
                usePanels.setState({ dialog: 'handOff' });
              }}
            >
              Continue with…
            </Menu.Item>
            {hasCapability(chat.agentKind, 'terminal') && (
              <Menu.Item
                onClick={() => {
                  showChat(chatID);
                  openAsTerminal(chatID);
                }}
              >
                Open as Terminal
              </Menu.Item>
            )}
            <Menu.Item onClick={() => tell('exportChat', { chatID, format: 'md' })}>
              Export as Markdown…
            </Menu.Item>
            <Menu.Item onClick={() => tell('exportChat', { chatID, format: 'jsonl' })}>
              Export as JSONL…
            </Menu.Item>
            {chat.worktree && (
              <Menu.Item onClick={() => void removeWorktree(chatID).catch(reportFailure)}>
                Remove Worktree
              </Menu.Item>
            )}{' '}
            <Menu.Item onClick={() => deleteChat(chat)}>Delete</Menu.Item>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
