import { hasWork, type TurnID } from '@parley/agent-chat';
import { inputOfDraft, promptOf, restoreDraft } from '@parley/agent-chat';
import { type ReactNode, useState, type KeyboardEvent } from 'react';
import { useStore } from 'zustand';
import { BRIEF_OPENING } from '../../preload/brief.ts';
import { hasCapability } from '../agents/capabilities.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { revealInvisible } from '../code/invisible.ts';
import { focusComposer } from '../composer/focus.ts';
import { isSendKey } from '../composer/send-key.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { countOf, nameSome } from '../ui/format.ts';
import { usePanels } from '../workspace/panels.ts';
import { noteRestore, restoreFiles } from './changes-store.ts';
import styles from './changes.module.css';
import { RestorePreviewView, useRestorePreview } from './restore-preview.tsx';

const close = (): void => usePanels.setState({ rewindTurnID: null });

/** Goes back to before a prompt, in the conversation, the files or both. */
export default function RewindDialog({ chat, turnID }: { chat: OpenChat; turnID: TurnID }): ReactNode {
  const state = chat.store.getState();
  const [{ attachments, inputDraft }, setDraft] = useState(() =>
    restoreDraft(
      { inputDraft: '', attachments: [] },
      promptOf(state, state.turns.get(turnID)).filter(
        (part, index, all) =>
          index === all.length - 1 || part.type !== 'text' || !part.text.startsWith(BRIEF_OPENING),
      ),
    ),
  );
  const target = { type: 'beforeTurn', turnID } as const;
  const { value: preview, error, working } = useRestorePreview(chat.id, target);
  const [wants, setWants] = useState({ conversation: true, files: true, contested: false });
  const [isBusy, setIsBusy] = useState(false);
  const contested = preview?.files.filter(({ isContested }) => isContested) ?? [];
  const chosen = preview?.files.filter(({ isContested }) => wants.contested || !isContested) ?? [];
  const restores = wants.files && preview && chosen.length > 0 ? { ...preview, files: chosen } : null;
  const endsWork = useStore(chat.store, hasWork);
  const isBlocked =
    isBusy || (wants.files && preview === undefined && !error) || (restores !== null && working.length > 0);
  const isExact = hasCapability(state.agentKind, 'rewind') || !state.turns.get(turnID)?.parentID;
  const input = inputOfDraft({ attachments, inputDraft });

  async function goBack(runs: boolean): Promise<void> {
    setIsBusy(true);
    try {
      if (restores) await restoreFiles(chat.id, target, restores);
      if (restores && !wants.conversation) noteRestore(chat, restores);
      if (wants.conversation) {
        const brief = await request('rewind', { chatID: chat.id, turnID });
        const whole = brief ? [{ type: 'text' as const, text: brief }, ...input] : input;
        chat.dispatch({ type: runs ? 'sendPrompt' : 'returnToDraft', input: whole });
      }
      close();
      setTimeout(focusComposer);
    } catch (cause) {
      setIsBusy(false);
      reportFailure(cause);
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!isBlocked && input.length > 0) void goBack(true);
  }

  const filesRemark =
    error ??
    (preview === undefined
      ? 'Looking…'
      : preview === null
        ? 'There is no checkpoint of them.'
        : preview.files.length === 0
          ? 'They are as they were.'
          : `${countOf(preview.files.length, 'file')} changed during these turns.`);

  return (
    <Dialog title="Go back to this message" onClose={close}>
      <div className={`${dialog.text} ${styles.form}`}>
        <textarea
          data-autofocus
          aria-label="Prompt"
          disabled={!wants.conversation}
          value={inputDraft}
          onChange={({ target: field }) => setDraft({ attachments, inputDraft: field.value })}
          onKeyDown={onKeyDown}
        />
        <label>
          <input
            type="checkbox"
            checked={wants.conversation}
            onChange={() => setWants({ ...wants, conversation: !wants.conversation })}
          />
          <span>
            Rewind the conversation{' '}
            <small>
              {isExact
                ? 'The agent forgets this message and all after it.'
                : 'This agent cannot rewind, so it starts afresh from a brief of the earlier turns.'}{' '}
              What is dropped stays readable, in a linked chat.
              {endsWork && <strong> This ends the agent’s turn and its background tasks.</strong>}
            </small>
          </span>
        </label>
        <label>
          <input
            type="checkbox"
            disabled={!preview?.files.length}
            checked={wants.files && Boolean(preview?.files.length)}
            onChange={() => setWants({ ...wants, files: !wants.files })}
          />
          <span>
            Restore the files <small>{filesRemark}</small>
          </span>
        </label>
        {wants.files && contested.length > 0 && (
          <label>
            <input
              type="checkbox"
              checked={wants.contested}
              onChange={() => setWants({ ...wants, contested: !wants.contested })}
            />
            <span>
              Also those that you or another chat may have changed{' '}
              <small>{nameSome(contested.map(({ path }) => revealInvisible(path)))}</small>
            </span>
          </label>
        )}
        {restores && <RestorePreviewView chat={chat} preview={restores} working={working} />}
      </div>
      <div className={dialog.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button
          isPrimary={!wants.conversation}
          disabled={isBlocked || (!wants.conversation && !restores)}
          onClick={() => void goBack(false)}
        >
          Go back
        </Button>
        {wants.conversation && (
          <Button isPrimary disabled={isBlocked || input.length === 0} onClick={() => void goBack(true)}>
            Go back and send
          </Button>
        )}
      </div>
    </Dialog>
  );
}
