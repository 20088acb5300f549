import type { SessionID } from '@parley/agent-chat';
import { Ellipsis, FileDiff, PanelLeft, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatSummary } from '../../preload/contract.ts';
import { projectOf } from '../../preload/folders.ts';
import { MAX_TITLE_LENGTH } from '../../preload/title.ts';
import { runCommand } from '../commands/run-command.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { tell } from '../ipc/tell.ts';
import { useIsTerminalOpen } from '../terminal/terminal-actions.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { withTilde } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { titleOf } from '../workspace/chat-order.ts';
import { usePanels } from '../workspace/panels.ts';
import { selectShownChat, useWorkspace } from '../workspace/store.ts';
import styles from './title-bar.module.css';

export function TitleBar(): ReactNode {
  const chat = useWorkspace(selectShownChat);
  const { label, homeFolder } = useWorkspace.getState();
  const { isSidebarOpen, isRenaming } = usePanels();
  return (
    <div className={styles.bar} data-leading={!isSidebarOpen}>
      {!isSidebarOpen && (
        <IconButton icon={PanelLeft} label="Show sidebar" onClick={() => runCommand('toggleSidebar')} />
      )}
      {chat && isRenaming ? (
        <TitleField key={chat.id} chat={chat} />
      ) : (
        <h1 className={layout.truncated}>{chat ? titleOf(chat) : 'Parley'}</h1>
      )}
      <span className={styles.folder} title={chat?.folder}>
        {chat && withTilde(homeFolder, projectOf(chat))}
        {chat?.worktree && ` · worktree ${chat.worktree.branch}`}
      </span>
      {label && <span className={styles.label}>{label}</span>}
      {chat && (
        <IconButton
          icon={FileDiff}
          label="Show or hide changes"
          onClick={() => runCommand('toggleChanges')}
        />
      )}{' '}
      {chat && <TerminalSwitch chatID={chat.id} />}
      {chat && (
        <IconButton
          icon={Ellipsis}
          label="Chat actions"
          aria-haspopup="menu"
          onClick={({ currentTarget }) =>
            usePanels.setState({
              chatMenu: { chatID: chat.id, anchor: currentTarget.getBoundingClientRect() },
            })
          }
        />
      )}
    </div>
  );
}

function TerminalSwitch({ chatID }: { chatID: SessionID }): ReactNode {
  return useIsTerminalOpen(`agent/${chatID}`) ? (
    <Button title={shortcutLabel('openAsChat')} onClick={() => runCommand('openAsChat')}>
      Open as Chat
    </Button>
  ) : (
    <IconButton
      icon={SquareTerminal}
      label="Show or hide the shell"
      onClick={() => runCommand('toggleShell')}
    />
  );
}

const selectAll = (input: HTMLInputElement | null): void => input?.select();

function TitleField({ chat }: { chat: ChatSummary }): ReactNode {
  function finish(title: string): void {
    usePanels.setState({ isRenaming: false });
    if (title.trim() && title !== titleOf(chat)) tell('changeChat', { chatID: chat.id, change: { title } });
  }
  return (
    <input
      ref={selectAll}
      aria-label="Chat title"
      defaultValue={titleOf(chat)}
      maxLength={MAX_TITLE_LENGTH}
      onBlur={({ currentTarget }) => finish(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
        event.preventDefault();
        if (event.key === 'Escape') event.currentTarget.value = '';
        event.currentTarget.blur();
      }}
    />
  );
}
