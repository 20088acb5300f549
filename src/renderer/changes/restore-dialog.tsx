import type { ReactNode } from 'react';
import type { RestoreTarget } from '../../preload/restore.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { noteRestore, reportRestore, useChanges } from './changes-store.ts';
import { RestorePreviewView } from './restore-preview.tsx';
import { useRestore } from './use-restore.ts';

const close = (): void => useChanges.setState({ asking: null });

export default function RestoreDialog({
  chat,
  title,
  action,
  target,
}: {
  chat: OpenChat;
  title: string;
  action: string;
  target: RestoreTarget;
}): ReactNode {
  const restoring = useRestore(chat.id, target);
  const { preview, error, working, ticked, choice } = restoring;

  async function restore(): Promise<void> {
    close();
    const restored = await request('restore', { chatID: chat.id, target, choice });
    reportRestore(chat, restored, [...ticked]);
    noteRestore(chat, restored);
  }

  return (
    <Dialog title={title} onClose={close}>
      <div className={dialog.text}>
        <RestorePreviewView chat={chat} restoring={restoring} />
        {preview === null && 'There is no checkpoint to go back to.'}
        {preview?.files.length === 0 && preview.unrestorable.length === 0 && 'There is nothing to change.'}
        {error}
      </div>
      <div className={dialog.actions}>
        <Button data-autofocus onClick={close}>
          Cancel
        </Button>
        <Button
          isPrimary
          disabled={ticked.size === 0 || working.length > 0}
          onClick={() => void restore().catch(reportFailure)}
        >
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
