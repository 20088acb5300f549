import { Circle, CircleAlert, GitBranch, Hand, SquareTerminal, Unplug } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ChatSummary } from '../../preload/contract.ts';
import { useIsTerminalOpen } from '../terminal/terminal-actions.ts';
import { Spinner } from '../ui/spinner.tsx';
import { startRenaming } from '../workspace/chat-actions.ts';
import { titleOf } from '../workspace/chat-order.ts';
import { isWindowNarrow, usePanels } from '../workspace/panels.ts';
import { showChat, useWorkspace } from '../workspace/store.ts';
import styles from './sidebar.module.css';

const MARKS = {
  working: { label: 'Working', icon: <Spinner /> },
  needsYou: { label: 'Needs you', icon: <Hand className={styles.needsYou} /> },
  failed: { label: 'Failed', icon: <CircleAlert className={styles.failed} /> },
  interrupted: { label: 'Interrupted', icon: <Unplug className={styles.needsYou} /> },
  terminal: { label: 'Open as a terminal', icon: <SquareTerminal /> },
  unread: { label: 'Unread', icon: <Circle className={styles.unread} /> },
};

export const ChatRow = memo(function ChatRow({ chat }: { chat: ChatSummary }): ReactNode {
  const isShown = useWorkspace(({ shownChatID }) => shownChatID === chat.id);
  const isTerminal = useIsTerminalOpen(`agent/${chat.id}`);
  const mark = isTerminal
    ? MARKS.terminal
    : chat.activity === 'idle'
      ? chat.isUnread && MARKS.unread
      : MARKS[chat.activity];
  return (
    <button
      type="button"
      className={styles.row}
      aria-current={isShown && 'page'}
      data-unread={chat.isUnread}
      title={mark ? `${titleOf(chat)} (${mark.label})` : titleOf(chat)}
      onClick={() => {
        showChat(chat.id);
        if (isWindowNarrow()) usePanels.setState({ isSidebarOpen: false });
      }}
      onDoubleClick={() => startRenaming(chat)}
      onContextMenu={(event) => {
        event.preventDefault();
        usePanels.setState({
          chatMenu: { chatID: chat.id, anchor: new DOMRect(event.clientX, event.clientY) },
        });
      }}
    >
      <span className={styles.title}>{titleOf(chat)}</span>{' '}
      {chat.worktree && (
        <small className={styles.branch}>
          <GitBranch />
          <span>{chat.worktree.branch.replace(/^parley\//, '')}</span>
        </small>
      )}
      {mark && (
        <>
          {mark.icon}
          <span className="visually-hidden">{mark.label}</span>
        </>
      )}
    </button>
  );
});
