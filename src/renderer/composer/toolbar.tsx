import { inputOfDraft, isBusy } from '@parley/agent-chat';
import { ArrowUp, FolderPlus, Paperclip, Square } from 'lucide-react';
import { memo, type ReactNode, useRef } from 'react';
import { useCapability } from '../agents/capabilities.ts';
import { attachFiles } from '../attachments/attach.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button, IconButton } from '../ui/button.tsx';
import styles from './composer.module.css';
import { addFolder } from './extra-folders.ts';
import { focusComposer } from './focus.ts';
import { Options } from './options.tsx';
import { submitDraft } from './submit.ts';

export const Toolbar = memo(function Toolbar(): ReactNode {
  const chat = useChat();
  const takesFolders = useCapability('extraFolders');
  const filePicker = useRef<HTMLInputElement>(null);
  return (
    <div className={styles.toolbar}>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => filePicker.current?.click()} />
      <input
        ref={filePicker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(
            chat,
            Array.from(target.files ?? [], (file) => ({ file, isFolder: false })),
          );
          target.value = '';
        }}
      />
      {takesFolders && (
        <IconButton
          icon={FolderPlus}
          label="Add a folder to this chat"
          onClick={() => void addFolder(chat, null).catch(reportFailure)}
        />
      )}
      <Options />
      <Actions />
    </div>
  );
});

function Actions(): ReactNode {
  const chat = useChat();
  const canSend = useChatState((state) => inputOfDraft(state).length > 0);
  const canSteer = useCapability('steering');
  const canStop = useChatState(isBusy);
  const isTurnOpen = useChatState(({ openTurn }) => openTurn !== null);
  function stop(): void {
    chat.dispatch({ type: 'interruptTurn' });
    focusComposer();
  }
  return (
    <div className={styles.actions}>
      {canSend && isTurnOpen && canSteer && (
        <Button
          title={`Give it to the agent during this turn (${shortcutLabel('steer')})`}
          onClick={() => submitDraft(chat, 'steerWithDraft')}
        >
          Steer now
        </Button>
      )}
      {canStop && (
        <button type="button" className={styles.stop} aria-label="Stop" title="Stop (Esc)" onClick={stop}>
          <Square />
        </button>
      )}
      {(canSend || !canStop) && (
        <button
          type="button"
          className={styles.action}
          aria-label={isTurnOpen ? 'Queue' : 'Send'}
          title={isTurnOpen ? 'Queue' : 'Send'}
          disabled={!canSend}
          onClick={() => submitDraft(chat, 'sendMessage')}
        >
          <ArrowUp />
        </button>
      )}
    </div>
  );
}
