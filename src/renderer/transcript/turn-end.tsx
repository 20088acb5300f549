import {
  type AgentChatState,
  isQueueMoving,
  lastPrompt,
  lastTurn,
  mayBeRefusal,
  type SessionResult,
  type TurnID,
} from '@parley/agent-chat';
import { CircleStop, GitFork, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCapability } from '../agents/capabilities.ts';
import { showChanges } from '../changes/changes-store.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { tell } from '../ipc/tell.ts';
import { Problem } from '../status/problem.tsx';
import { IconButton } from '../ui/button.tsx';
import { countOf, relativeTo } from '../ui/format.ts';
import { selectStorageError, useWorkspace } from '../workspace/store.ts';
import { editedFiles, receiptOf } from './receipt.ts';
import styles from './transcript.module.css';

const hasUsedTools = (state: AgentChatState): boolean =>
  lastTurn(state)?.entries.some(
    (entry) =>
      entry.type === 'message' &&
      Boolean(state.transcript.get(entry.messageID)?.content.some(({ type }) => type === 'toolCall')),
  ) ?? false;

export function TurnEnd({
  turnID,
  result,
  at,
}: {
  turnID: TurnID;
  result: SessionResult;
  at: number;
}): ReactNode {
  const { id: chatID, dispatch, store, folder } = useChat();
  const changedFiles = useChatState(({ turns }) => turns.get(turnID)?.changedFiles);
  const canRewind = useCapability('rewind');
  const isLatest = useChatState((state) => state.lastTurnID === turnID && !isQueueMoving(state));
  const startedAt = useChatState(({ turns }) => turns.get(turnID)?.startedAt ?? at);
  const isMetered = useChatState(({ configuration }) => configuration.billing !== 'subscription');
  const canSave = useWorkspace(selectStorageError) === null;
  const { outcome, error } = result;
  // A background subagent may edit files after its turn has ended, so the list is made again when one finishes.
  useChatState(({ backgroundTasks }) => backgroundTasks.length);
  const isWhole = useChatState(({ turns, unplaced }) => !unplaced || turns.at(0)?.id !== turnID);
  const files = isWhole ? editedFiles(store.getState(), turnID) : [];
  const text = receiptOf(result, at - startedAt, isMetered);
  const count = changedFiles ?? files.length;
  const actions = (
    <>
      {count > 0 && (
        <button
          type="button"
          className={styles.changes}
          title={files.map((path) => relativeTo(folder, path)).join('\n')}
          onClick={() => showChanges({ type: 'turn', turnID })}
        >
          {countOf(count, 'file')} {changedFiles === undefined ? 'edited' : 'changed'}
        </button>
      )}
      <span className={styles.onHover}>
        <IconButton
          icon={GitFork}
          label={canRewind ? 'Fork from here' : 'Fork from a brief of the turns so far'}
          onClick={({ detail }) => detail < 2 && tell('fork', { chatID, turnID })}
        />
      </span>
    </>
  );

  if (error) {
    const prompt = lastPrompt(store.getState());
    const canResend = isLatest && canSave && prompt.length > 0;
    const texts = prompt.filter(({ type }) => type === 'text');
    const input =
      texts.length > 0 ? texts : [{ type: 'text' as const, text: 'Go on without the attachment.' }];
    const mayBlameAttachment =
      canResend && mayBeRefusal(error) && texts.length < prompt.length && !hasUsedTools(store.getState());
    return (
      <div className={styles.problem}>
        <Problem
          error={error}
          sendWithoutAttachments={
            mayBlameAttachment ? () => dispatch({ type: 'sendPrompt', input }) : undefined
          }
          retry={
            canResend ? { label: 'Try again', run: () => dispatch({ type: 'resendLastPrompt' }) } : undefined
          }
        />{' '}
        <div className={styles.remark}>{actions}</div>
      </div>
    );
  }
  if (outcome === 'interrupted')
    return (
      <div className={styles.remark}>
        <Unplug /> Interrupted when Parley closed.{isLatest && ' Send a message to go on.'} {actions}
      </div>
    );
  if (outcome === 'stopped')
    return (
      <div className={styles.remark}>
        <CircleStop /> <span>Stopped{text && ` · ${text}`}</span> {actions}
      </div>
    );
  return (
    <div className={styles.remark}>
      {text && <span>{text}</span>} {actions}
    </div>
  );
}
