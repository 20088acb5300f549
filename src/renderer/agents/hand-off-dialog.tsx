import { isBusy } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { closeDialog } from '../workspace/panels.ts';
import { AgentChoice } from './agent-choice.tsx';
import styles from './agents.module.css';
import { useOfferedAgents } from './capabilities.ts';

const close = (): void => closeDialog('handOff');

export default function HandOffDialog({ chat }: { chat: OpenChat }): ReactNode {
  const { id: chatID } = chat;
  const own = chat.store.getState().agentKind;
  const [kind, setKind] = useState(useOfferedAgents().find((agent) => agent.kind !== own)?.kind ?? own);
  const [brief, setBrief] = useState<string | null>(null);
  const isWorking = useStore(chat.store, isBusy);

  useEffect(() => {
    request('brief', { chatID }).then((text) => setBrief(`${text}\n\nGo on from here.`), reportFailure);
  }, [chatID]);

  function start(): void {
    if (brief) request('handOff', { chatID, kind, brief }).then(close, reportFailure);
  }

  return (
    <Dialog title="Continue with…" onClose={close}>
      <div className={`${dialog.text} ${styles.handOff}`}>
        <AgentChoice value={kind} onChoose={setKind} />
        <textarea
          aria-label="Brief"
          spellCheck={false}
          disabled={brief === null}
          value={brief ?? ''}
          onChange={({ target }) => setBrief(target.value)}
        />
        <p>
          This brief is all that the new agent knows. It starts in the same folder
          {isWorking && ', where this chat’s agent is still at work'}.
        </p>
      </div>
      <div className={dialog.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button isPrimary disabled={!brief?.trim()} onClick={({ detail }) => detail < 2 && start()}>
          Send the brief
        </Button>
      </div>
    </Dialog>
  );
}
