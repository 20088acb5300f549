import type { ReactNode } from 'react';
import type { RestoreTarget } from '../../preload/changes.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { noteRestore, restoreFiles, useChanges } from './changes-store.ts';
import { RestorePreviewView, useRestorePreview } from './restore-preview.tsx';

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
  const { value: preview, error, working } = useRestorePreview(chat.id, target);

  function restore(): void {
    close();
    if (preview) restoreFiles(chat.id, target, preview).then(() => noteRestore(chat, preview), reportFailure);
  }

  return (
    <Dialog title={title} onClose={close}>
      <div className={dialog.text}>
        {preview && <RestorePreviewView chat={chat} preview={preview} working={working} />}
        {preview === null && 'There is no checkpoint to go back to.'}
        {preview?.files.length === 0 && 'The files are as they were already.'}
        {error}
      </div>
      <div className={dialog.actions}>
        <Button data-autofocus onClick={close}>
          Cancel
        </Button>
        <Button isPrimary disabled={!preview?.files.length || working.length > 0} onClick={restore}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
