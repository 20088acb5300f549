import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import { AgentChoice } from '../agents/agent-choice.tsx';
import { ChatLinks } from '../agents/chat-links.tsx';
import { ApprovalPanel } from '../approvals/approval-panel.tsx';
import { useChanges } from '../changes/changes-store.ts';
import { WorktreeOffer } from '../changes/worktree-offer.tsx';
import { Composer } from '../composer/composer.tsx';
import { Queue } from '../composer/queue.tsx';
import { RunningShellCommands } from '../composer/shell-commands.tsx';
import { FindBar } from '../find/find-bar.tsx';
import { tell } from '../ipc/tell.ts';
import { Announcer } from '../status/announcer.tsx';
import { Banners, CommandError } from '../status/banners.tsx';
import { StatusStrip } from '../status/status-strip.tsx';
import { BackgroundTasks, CurrentPlan } from '../status/work.tsx';
import { useIsTerminalOpen } from '../terminal/terminal-actions.ts';
import { AgentTerminal, ShellPane } from '../terminal/terminals.tsx';
import { Transcript } from '../transcript/transcript.tsx';
import { baseName } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { onDemand } from '../ui/on-demand.tsx';
import { useWorkspace } from '../workspace/store.ts';
import styles from './chat-pane.module.css';
import { ChatContext, useChat, useChatState } from './context.ts';
import type { OpenChat } from './open-chat.ts';
import { TrustBanner, TrustPrompt } from './trust-prompt.tsx';

export function ChatPane({ chat }: { chat: OpenChat }): ReactNode {
  const isAttached = useStore(chat.view, (view) => view.isAttached);
  if (useIsTerminalOpen(`agent/${chat.id}`)) return <AgentTerminal chatID={chat.id} />;
  return (
    <ChatContext value={chat}>
      {isAttached ? (
        <AttachedChat />
      ) : (
        <div className={layout.centered}>
          <CommandError />
        </div>
      )}
    </ChatContext>
  );
}

const ChangesPane = onDemand(() => import('../changes/changes-pane.tsx'));
const Inspector = onDemand(() => import('../inspector/inspector.tsx'));

export function SidePanes({ chat }: { chat: OpenChat }): ReactNode {
  const isOpen = useStore(chat.store, ({ isStreamInspectorOpen }) => isStreamInspectorOpen);
  const showsChanges = useChanges((changes) => changes.isOpen);
  return (
    <ChatContext value={chat}>
      {showsChanges && <ChangesPane />} <ShellPane chatID={chat.id} />
      {isOpen && <Inspector />}
    </ChatContext>
  );
}

function AttachedChat(): ReactNode {
  const chat = useChat();
  const isTrusted = useWorkspace(({ trustedFolders }) => trustedFolders.includes(chat.folder));
  const snapshotCount = useStore(chat.view, (view) => view.snapshotCount);
  const isEmpty = useChatState(({ lastTurnID }) => lastTurnID === null);
  useEffect(() => {
    // An agent that keeps no transcript for Parley to read tells of the terminal's turns when it starts.
    const { failure, configuration } = chat.store.getState();
    if (isTrusted && ((isEmpty && !failure) || configuration.isBehind)) chat.startAgent();
  }, [chat, isEmpty, isTrusted]);

  const blank = isTrusted ? (
    <div className={layout.centered}>
      <h2>What shall we do in {baseName(chat.folder)}?</h2>{' '}
      <AgentChoice
        value={chat.store.getState().agentKind}
        onChoose={(kind) => tell('chooseAgent', { chatID: chat.id, kind })}
      />{' '}
      <WorktreeOffer />
    </div>
  ) : (
    <TrustPrompt />
  );

  return (
    <>
      <ChatLinks /> <FindBar />
      <Transcript key={snapshotCount} placeholder={isEmpty && blank} />
      <div className={styles.dock}>
        <div className={styles.notices}>
          {!isTrusted && !isEmpty && <TrustBanner />}
          <Banners />
          <CurrentPlan />
          <BackgroundTasks />
          <RunningShellCommands />
          <Queue />
        </div>
        <ApprovalPanel />
        <Composer />
        <StatusStrip />
      </div>
      <Announcer />
    </>
  );
}
