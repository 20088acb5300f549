import { toAssistantError, withoutEscapes } from '@parley/agent-chat';
import { type ReactNode, startTransition, useActionState } from 'react';
import { useStore } from 'zustand';
import type { HeadState } from '../../preload/changes.ts';
import { useChat } from '../chat/context.ts';
import { request } from '../ipc/bridge.ts';
import { Button } from '../ui/button.tsx';
import { countOf } from '../ui/format.ts';
import { showToast } from '../ui/toasts.tsx';
import { refreshChanges } from './changes-store.ts';
import styles from './changes.module.css';
import type { Ticks } from './use-ticks.ts';

export function CommitForm({ head, ticks }: { head: HeadState; ticks: Ticks }): ReactNode {
  const chat = useChat();
  const message = useStore(chat.view, (view) => view.commitMessage);
  const files = ticks.files.map(({ path, oldPath, stamp = '' }) => ({ path, oldPath, stamp }));
  const bareOperation = files.length === 0 && head.operation?.takesAllStaged ? head.operation.name : null;
  const subject = bareOperation ? `the ${bareOperation}` : countOf(files.length, 'file');

  const [error, submit, isCommitting] = useActionState(async (): Promise<string | null> => {
    try {
      const id = await request('commit', { chatID: chat.id, head, files, message });
      showToast({ text: `Committed ${subject} as ${id}.` });
      chat.changeView({ commitMessage: '' });
      ticks.clear();
      return null;
    } catch (cause) {
      return toAssistantError(cause).message;
    } finally {
      refreshChanges();
    }
  }, null);

  return (
    <div className={styles.commit}>
      <textarea
        aria-label="Describe the commit"
        placeholder="Describe the commit"
        value={message}
        readOnly={isCommitting}
        onChange={({ target }) => {
          ticks.keep();
          chat.changeView({ commitMessage: target.value });
        }}
      />
      {error && <pre role="alert">{withoutEscapes(error)}</pre>}
      {ticks.total > 0 && (
        <label>
          <input
            ref={(box) => {
              if (box) box.indeterminate = files.length > 0 && files.length < ticks.total;
            }}
            type="checkbox"
            checked={ticks.isAll}
            onChange={() => ticks.toggleAll()}
          />{' '}
          All files
        </label>
      )}
      <Button
        isPrimary
        disabled={isCommitting || (files.length === 0 && !bareOperation) || message.trim() === ''}
        onClick={() => startTransition(submit)}
      >
        Commit {subject}
      </Button>
    </div>
  );
}
