import { isQueueMoving, lastPrompt, type SessionResult, type TurnID } from '@parley/agent-chat';
import { CircleStop, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { Problem } from '../status/problem.tsx';
import { relativeTo } from '../ui/format.ts';
import { useWorkspace } from '../workspace/store.ts';
import { editedFiles, receiptOf } from './receipt.ts';
import styles from './transcript.module.css';

export function TurnEnd({
  turnID,
  result,
  at,
}: {
  turnID: TurnID;
  result: SessionResult;
  at: number;
}): ReactNode {
  const { dispatch, store, folder } = useChat();
  const isLatest = useChatState((state) => state.lastTurnID === turnID && !isQueueMoving(state));
  const startedAt = useChatState(({ turns }) => turns.get(turnID)?.startedAt ?? at);
  const isMetered = useChatState(({ configuration }) => configuration.billing !== 'subscription');
  const canSave = useWorkspace(({ storageError }) => storageError === null);
  const { outcome, error } = result;
  // A background subagent may edit files after its turn has ended, so the list is made again when one finishes.
  useChatState(({ backgroundTasks }) => backgroundTasks.length);
  const isWhole = useChatState(({ turns, unplaced }) => !unplaced || turns.at(0)?.id !== turnID);
  const files = isWhole ? editedFiles(store.getState(), turnID) : [];
  const text = receiptOf(result, at - startedAt, files.length, isMetered);
  const receipt = <span title={files.map((path) => relativeTo(folder, path)).join('\n')}>{text}</span>;

  if (error) {
    const canResend = isLatest && canSave && lastPrompt(store.getState()).length > 0;
    return (
      <div className={styles.problem}>
        <Problem
          error={error}
          retry={
            canResend ? { label: 'Try again', run: () => dispatch({ type: 'resendLastPrompt' }) } : undefined
          }
        />
      </div>
    );
  }
  if (outcome === 'interrupted')
    return (
      <div className={styles.remark}>
        <Unplug /> Interrupted when Parley closed.{isLatest && ' Send a message to go on.'}
      </div>
    );
  if (outcome === 'stopped')
    return (
      <div className={styles.remark}>
        <CircleStop />{' '}
        <span>
          Stopped{text && ' · '}
          {receipt}
        </span>
      </div>
    );
  return <div className={styles.remark}>{receipt}</div>;
}
