import { hasStandingWork, hasWork, type TurnID } from '@parley/agent-chat';
import { inputOfDraft, promptOf, restoreDraft } from '@parley/agent-chat';
import { type ReactNode, useState, type KeyboardEvent } from 'react';
import { useStore } from 'zustand';
import { BRIEF_OPENING } from '../../preload/brief.ts';
import { hasCapability } from '../agents/capabilities.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { focusComposer } from '../composer/focus.ts';
import { isSendKey } from '../composer/send-key.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { countOf } from '../ui/format.ts';
import { usePanels } from '../workspace/panels.ts';
import { noteRestore, reportRestore } from './changes-store.ts';
import styles from './changes.module.css';
import { RestorePreviewView } from './restore-preview.tsx';
import { type Restoring, useRestore } from './use-restore.ts';

const close = (): void => usePanels.setState({ rewindTurnID: null });

function remarkOn({ preview, error, ticked }: Restoring): string {
  if (!preview) return error ?? (preview === null ? 'There is no checkpoint of them.' : 'Looking…');
  if (preview.files.length > 0)
    return `${ticked.size} of ${countOf(preview.files.length, 'changed file')} ticked. You can undo this afterwards.`;
  return preview.unrestorable.length > 0
    ? 'None of the changes can be restored.'
    : 'The checkpoints show no change by the agent.';
}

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
  const restoring = useRestore(chat.id, { type: 'beforeTurn', turnID });
  const { preview, error, working, isOnlyOwnWorking, ticked, choice } = restoring;
  const [wants, setWants] = useState({ conversation: true, files: true });
  const [isBusy, setIsBusy] = useState(false);
  const endsWork = useStore(chat.store, hasWork);
  const endsTasks = useStore(chat.store, hasStandingWork);
  // An agent that is still running may change files that the preview does not show yet.
  const canRestore = Boolean(preview) && (endsWork || Boolean(preview?.files.length));
  const restores = wants.files && canRestore;
  const isLooking = preview === undefined && !error;
  const mustWait = restores && ticked.size > 0 && working.length > 0 && !isOnlyOwnWorking;
  const isBlocked = isBusy || (wants.files && isLooking) || mustWait;
  const isExact = hasCapability(state.agentKind, 'rewind') || !state.turns.get(turnID)?.parentID;
  const input = inputOfDraft({ attachments, inputDraft });

  async function goBack(runs: boolean): Promise<void> {
    setIsBusy(true);
    try {
      const { restored, brief } = await request('goBack', {
        chatID: chat.id,
        turnID,
        rewinds: wants.conversation,
        choice: restores ? choice : null,
      });
      if (restored) reportRestore(chat, restored, [...ticked]);
      if (restored && !wants.conversation) noteRestore(chat, restored);
      if (wants.conversation) {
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
              {(endsWork || endsTasks) && (
                <strong> This ends the agent’s turn, background tasks and scheduled work.</strong>
              )}
            </small>
          </span>
        </label>
        <label>
          <input
            type="checkbox"
            disabled={!canRestore}
            checked={restores}
            onChange={() => setWants({ ...wants, files: !wants.files })}
          />
          <span>
            Restore the files <small>{remarkOn(restoring)}</small>
          </span>
        </label>
        {wants.files && <RestorePreviewView chat={chat} restoring={restoring} stopsOwnAgent />}
      </div>
      <div className={dialog.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button
          isPrimary={!wants.conversation}
          disabled={isBlocked || (!wants.conversation && !(restores && (ticked.size > 0 || endsWork)))}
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
