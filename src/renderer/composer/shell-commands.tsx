import { commandInput, type SessionID } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { attachText } from '../attachments/attach.ts';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
import { Spinner } from '../ui/spinner.tsx';
import styles from './composer.module.css';
import { giveBack } from './give-back.ts';

/** Kept outside any one chat, because a command goes on when the user looks at another. */
const useRunning = create<{ runs: readonly { id: string; chatID: SessionID; command: string }[] }>(() => ({
  runs: [],
}));

/** Runs a draft of the form "!command", and attaches its output. Returns false for any other draft. */
export function interceptShellCommand(chat: OpenChat, draft: string): boolean {
  // "![" begins a Markdown image.
  const command = /^!(?!\[)([^]+)$/.exec(draft.trim())?.[1]?.trim();
  if (!command) return false;
  const run = { id: crypto.randomUUID(), chatID: chat.id, command };
  chat.dispatch({ type: 'inputChanged', text: '' });
  useRunning.setState(({ runs }) => ({ runs: [...runs, run] }));

  void request('runShellCommand', run)
    .then(
      (text) => attachText(chat, commandInput(command, text)),
      (error: unknown) => giveBack(chat, draft, error),
    )
    .finally(() => useRunning.setState(({ runs }) => ({ runs: runs.filter((other) => other !== run) })));
  return true;
}

export function RunningShellCommands(): ReactNode {
  const { id: chatID } = useChat();
  return useRunning()
    .runs.filter((run) => run.chatID === chatID)
    .map(({ id, command }) => (
      <div key={id} className={styles.queued}>
        <Spinner />
        <code className={layout.truncated}>{command}</code>
        <Button onClick={() => tell('stopShellCommand', { id })}>Cancel</Button>
      </div>
    ));
}
