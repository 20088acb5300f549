import { DatabaseZap } from 'lucide-react';
import { type ReactNode, useLayoutEffect } from 'react';
import { useChanges } from '../changes/changes-store.ts';
import { ChatPane, SidePanes } from '../chat/chat-pane.tsx';
import { useShownChat } from '../chat/shown-chat.ts';
import { Palette } from '../commands/palette.tsx';
import { Outline } from '../find/outline.tsx';
import { SearchDialog } from '../find/search-dialog.tsx';
import { isMac } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { Sidebar } from '../sidebar/sidebar.tsx';
import { SignInDialog } from '../terminal/terminals.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Confirmation } from '../ui/confirm.tsx';
import layout from '../ui/layout.module.css';
import { onDemand } from '../ui/on-demand.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Welcome } from '../welcome/welcome.tsx';
import { usePanels } from '../workspace/panels.ts';
import { useLoading, selectStorageError, useWorkspace } from '../workspace/store.ts';
import styles from './app.module.css';
import { TitleBar } from './title-bar.tsx';

// The palette is not on demand: keys typed right after its shortcut must not land in the composer.
const SettingsDialog = onDemand(() => import('../settings/settings-dialog.tsx'));
const HandOffDialog = onDemand(() => import('../agents/hand-off-dialog.tsx'));
const RewindDialog = onDemand(() => import('../changes/rewind-dialog.tsx'));
const RestoreDialog = onDemand(() => import('../changes/restore-dialog.tsx'));
const ChatMenu = onDemand(() => import('../sidebar/chat-menu.tsx'));

export function App(): ReactNode {
  const { isLoaded, error } = useLoading();
  if (error) return <HistoryRefused message={error.message} />;
  return isLoaded && <Workspace />;
}

function Workspace(): ReactNode {
  const { dialog, chatMenu, isSidebarOpen, rewindTurnID } = usePanels();
  const restore = useChanges(({ asking }) => asking);
  const { chat } = useShownChat();
  const textSize = useWorkspace(({ settings }) => settings.textSize);
  useLayoutEffect(() => {
    document.documentElement.style.fontSize = `${textSize}px`;
    document.documentElement.toggleAttribute('data-mac', isMac);
  }, [textSize]);

  return (
    <div className={styles.app}>
      {isSidebarOpen && <Sidebar />}
      <main className={styles.main}>
        <TitleBar />
        <StorageAlert />
        {chat ? <ChatPane key={chat.id + chat.folder} chat={chat} /> : <Welcome />}
      </main>
      {chat && <SidePanes key={chat.id + chat.folder} chat={chat} />}
      {dialog === 'palette' && <Palette />}
      {dialog === 'settings' && <SettingsDialog />}
      {dialog === 'search' && <SearchDialog />}
      {dialog === 'outline' && chat && <Outline chat={chat} />}
      {dialog === 'handOff' && chat && <HandOffDialog chat={chat} />}{' '}
      {chat && rewindTurnID && <RewindDialog key={chat.id} chat={chat} turnID={rewindTurnID} />}{' '}
      {chat && restore && <RestoreDialog chat={chat} {...restore} />} <SignInDialog />
      <Confirmation />
      {chatMenu && <ChatMenu {...chatMenu} />}
      <Toasts />
    </div>
  );
}

function StorageAlert(): ReactNode {
  const error = useWorkspace(selectStorageError);
  const isEverywhere = useWorkspace(({ storageError }) => storageError !== null);
  if (!error) return null;
  return (
    <div className={`${layout.column} ${styles.alert}`}>
      <Banner
        icon={DatabaseZap}
        tone="danger"
        role="alert"
        actions={<Button onClick={() => tell('retryStorage', {})}>Try saving again</Button>}
      >
        <strong>
          {isEverywhere
            ? 'Parley cannot save, so it has stopped all agents'
            : 'This chat cannot be saved, so its agent was stopped'}
        </strong>
        <p>{error.message} What was saved before is safe.</p>
      </Banner>
    </div>
  );
}

function HistoryRefused({ message }: { message: string }): ReactNode {
  return (
    <main className={styles.main}>
      <div className={layout.titleBar} />
      <div className={layout.centered} role="alert">
        <DatabaseZap />
        <h2>Your history cannot be opened</h2>
        <p>{message}</p>
        <Button onClick={() => tell('revealData', {})}>Show the file</Button>
      </div>
    </main>
  );
}
