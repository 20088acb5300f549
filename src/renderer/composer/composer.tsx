import { isBusy } from '@parley/agent-chat';
import { ArrowUp, FileText, Square, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { IconButton } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
import { usePanels } from '../workspace/panels.ts';
import { useAgentProfile, useWorkspace } from '../workspace/store.ts';
import { describeInput } from './attachments.ts';
import styles from './composer.module.css';
import { COMPOSER_ID, focusComposer } from './focus.ts';
import { useAttaching } from './use-attaching.ts';

export function Composer(): ReactNode {
  const chat = useChat();
  const draft = useChatState(({ inputDraft }) => inputDraft);
  const hasAttachments = useChatState(({ attachments }) => attachments.length > 0);
  const canStop = useChatState(isBusy);
  const isTurnOpen = useChatState(({ openTurn }) => openTurn !== null);
  const agent = useAgentProfile(useChatState(({ agentKind }) => agentKind));
  const isRenaming = usePanels((panels) => panels.isRenaming);
  const field = useRef<HTMLTextAreaElement>(null);
  const canSend = hasAttachments || draft.trim() !== '';

  useAttaching(field);
  useEffect(() => {
    if (isRenaming) return;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [isRenaming]);

  function act(type: 'sendMessage' | 'interruptTurn'): void {
    chat.dispatch({ type });
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // During composition, Enter confirms an input method's candidate.
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.shiftKey || event.altKey) return;
    if (useWorkspace.getState().settings.sendKey === 'modEnter' && !event.metaKey && !event.ctrlKey) return;
    event.preventDefault();
    act('sendMessage');
  }

  return (
    <div className={styles.composer}>
      {hasAttachments && <Chips />}
      <div className={styles.line}>
        <textarea
          ref={field}
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={isTurnOpen ? 'Queue a follow-up' : `Ask ${agent?.name ?? 'the agent'}`}
          value={draft}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            chat.dispatch({ type: 'inputChanged', text: target.value });
            chat.warmUp();
          }}
        />
        {canStop && (
          <button
            type="button"
            className={styles.stop}
            aria-label="Stop"
            title="Stop (Esc)"
            onClick={() => act('interruptTurn')}
          >
            <Square />
          </button>
        )}
        {(canSend || !canStop) && (
          <button
            type="button"
            className={styles.action}
            aria-label={isTurnOpen ? 'Queue' : 'Send'}
            disabled={!canSend}
            onClick={() => act('sendMessage')}
          >
            <ArrowUp />
          </button>
        )}
      </div>
    </div>
  );
}

function Chips(): ReactNode {
  const { dispatch } = useChat();
  const attachments = useChatState((state) => state.attachments);
  return (
    <ul className={styles.chips} aria-label="Attachments">
      {attachments.map((input, index) => (
        <li key={index} className={styles.chip}>
          {input.type === 'attachment' && input.mimeType.startsWith('image/') ? (
            <img alt="" src={`data:${input.mimeType};base64,${input.data}`} />
          ) : (
            <FileText />
          )}
          <span className={layout.truncated}>{describeInput(input)}</span>
          <IconButton
            icon={X}
            label="Remove attachment"
            onClick={() =>
              dispatch({ type: 'attachmentsChanged', attachments: attachments.toSpliced(index, 1) })
            }
          />
        </li>
      ))}
    </ul>
  );
}
