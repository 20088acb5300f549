import { type AgentKind, hasWork, PLAN_MODE } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { BRIEF_CLOSING, PLAN_BRIEF_CLOSING } from '../../preload/brief.ts';
import { describeInput } from '../attachments/label.tsx';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { useAnswer } from '../ipc/use-answer.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { nameSome } from '../ui/format.ts';
import { closeDialog } from '../workspace/panels.ts';
import { AgentChoice } from './agent-choice.tsx';
import styles from './agents.module.css';
import { useOfferedAgents } from './capabilities.ts';

const close = (): void => closeDialog('handOff');

export default function HandOffDialog({ chat }: { chat: OpenChat }): ReactNode {
  const { id: chatID } = chat;
  const { agentKind: own, configuration } = chat.store.getState();
  const isPlanning = configuration.permissionMode === PLAN_MODE;
  const { value: installed = [] } = useAnswer('installedAgents', {});
  const agents = useOfferedAgents().filter((agent) => installed.includes(agent.kind));
  const [chosen, setChosen] = useState<AgentKind>();
  const agent = agents.find(({ kind }) => (chosen ? kind === chosen : kind !== own)) ?? agents[0];
  const canPlan = agent?.permissionModes.some(({ id }) => id === PLAN_MODE);
  const [brief, setBrief] = useState<string | null>(null);
  const { value: attachments, error } = useAnswer('briefAttachments', { chatID });
  const [sendsAttachments, setSendsAttachments] = useState(true);
  const sent = (sendsAttachments && attachments) || [];
  const isWorking = useStore(chat.store, hasWork);

  useEffect(() => {
    const closing = isPlanning ? PLAN_BRIEF_CLOSING : BRIEF_CLOSING;
    request('brief', { chatID }).then((text) => setBrief(`${text}\n\n${closing}`), reportFailure);
  }, [chatID, isPlanning]);

  function start(): void {
    if (brief && agent)
      request('handOff', { chatID, kind: agent.kind, brief, attachments: sent }).then(close, reportFailure);
  }

  return (
    <Dialog title="Continue with…" onClose={close}>
      <div className={`${dialog.text} ${styles.handOff}`}>
        <AgentChoice only={installed} value={agent?.kind} onChoose={setChosen} />
        <textarea
          aria-label="Brief"
          spellCheck={false}
          disabled={brief === null}
          value={brief ?? ''}
          onChange={({ target }) => setBrief(target.value)}
        />
        {attachments && attachments.length > 0 && (
          <label>
            <input
              type="checkbox"
              checked={sendsAttachments}
              onChange={() => setSendsAttachments(!sendsAttachments)}
            />
            Also send {nameSome(attachments.map(describeInput))}
          </label>
        )}
        <p>
          {sent.length > 0 ? 'This brief and these attachments are' : 'This brief is'} all that the new agent
          knows. It starts in the same folder
          {isWorking && ', where this chat’s agent is still at work'}.
          {isPlanning &&
            agent &&
            (canPlan
              ? ' It starts in Plan only.'
              : ' It may have no mode for planning, so only the brief tells it not to change files.')}
        </p>
      </div>
      <div className={dialog.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button
          isPrimary
          disabled={!agent || !brief?.trim() || !(attachments ?? error)}
          onClick={({ detail }) => detail < 2 && start()}
        >
          Send the brief
        </Button>
      </div>
    </Dialog>
  );
}
