import { Archive, Folder, FolderOpen, PanelLeft, Pin, Plus, Search, Settings, SquarePen } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Virtualizer } from 'virtua';
import { runCommand } from '../commands/run-command.ts';
import { tell } from '../ipc/tell.ts';
import { IconButton } from '../ui/button.tsx';
import { baseName, countOf } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { type ChatGroup, groupChats } from '../workspace/chat-order.ts';
import { usePanels } from '../workspace/panels.ts';
import { useWorkspace } from '../workspace/store.ts';
import { ChatRow } from './chat-row.tsx';
import styles from './sidebar.module.css';

const GROUP_ICONS = { pinned: Pin, project: Folder, archived: Archive };

export function Sidebar(): ReactNode {
  const chats = useWorkspace((workspace) => workspace.chats);
  const showsArchived = usePanels((panels) => panels.showsArchived);
  const items = useMemo(
    () => groupChats(chats, showsArchived).flatMap((group) => [group, ...group.chats]),
    [chats, showsArchived],
  );

  return (
    <nav className={styles.sidebar} aria-label="Chats">
      <div className={styles.top}>
        <IconButton icon={PanelLeft} label="Hide sidebar" onClick={() => runCommand('toggleSidebar')} />
        <IconButton icon={Search} label="Search all chats" onClick={() => runCommand('search')} />
        <IconButton icon={SquarePen} label="Start a chat" onClick={() => runCommand('newChat')} />
      </div>
      <div className={styles.list}>
        <Virtualizer data={items} itemSize={32}>
          {(item) =>
            'chats' in item ? (
              <GroupHeading key={item.key} group={item} />
            ) : (
              <ChatRow key={item.id} chat={item} />
            )
          }
        </Virtualizer>
      </div>
      <div className={styles.footer}>
        <HistoryProgress />
        {chats.some(({ isArchived }) => isArchived) && (
          <button type="button" className={styles.row} onClick={() => runCommand('toggleArchived')}>
            <Archive /> {showsArchived ? 'Hide archived' : 'Show archived'}
          </button>
        )}
        <button type="button" className={styles.row} onClick={() => runCommand('openFolder')}>
          <FolderOpen /> Add project…
        </button>
        <button type="button" className={styles.row} onClick={() => runCommand('openSettings')}>
          <Settings /> Settings
        </button>
      </div>
    </nav>
  );
}

function HistoryProgress(): ReactNode {
  const importing = useWorkspace(({ importProgress }) => importProgress);
  const progress = useWorkspace(({ indexProgress }) => importing ?? indexProgress);
  return (
    progress && (
      <label className={styles.progress}>
        {importing ? 'Importing' : 'Indexing'} {progress.done.toLocaleString('en')} of{' '}
        {countOf(progress.total, 'chat')}
        <progress value={progress.done} max={progress.total} />
      </label>
    )
  );
}

function GroupHeading({ group: { kind, key, chats } }: { group: ChatGroup }): ReactNode {
  const Icon = GROUP_ICONS[kind];
  const [chat] = chats;
  return (
    <div className={styles.heading} title={key}>
      <Icon />
      <span className={layout.truncated}>{baseName(key)}</span>
      {kind === 'project' && chat && (
        <IconButton
          icon={Plus}
          label={`Start a chat in ${baseName(key)}`}
          onClick={() => tell('newChatBeside', { chatID: chat.id })}
        />
      )}
    </div>
  );
}
