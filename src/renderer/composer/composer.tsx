import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { usePanels } from '../workspace/panels.ts';
import { useAgentProfile } from '../workspace/store.ts';
import { Chips } from './chips.tsx';
import styles from './composer.module.css';
import { COMPOSER_ID } from './focus.ts';
import { prepareFiles } from './mentions/find-files.ts';
import { cycleMode } from './options.tsx';
import { isSendKey } from './send-key.ts';
import { submitDraft } from './submit.ts';
import { Suggestions, SUGGESTIONS_ID } from './suggestions.tsx';
import { Toolbar } from './toolbar.tsx';
import { useAttaching } from './use-attaching.ts';
import { useCompletion } from './use-completion.ts';
import { useHistory } from './use-history.ts';
import { useRestingCaret } from './use-resting-caret.ts';
import { useUndo } from './use-undo.ts';

export function Composer(): ReactNode {
  const chat = useChat();
  const draft = useChatState(({ inputDraft }) => inputDraft);
  const isTurnOpen = useChatState(({ openTurn }) => openTurn !== null);
  const agent = useAgentProfile(useChatState(({ agentKind }) => agentKind));
  const isRenaming = usePanels((panels) => panels.isRenaming);
  const field = useRef<HTMLTextAreaElement>(null);
  // Only typing opens the suggestions, so a recalled or restored draft does not.
  const [typed, setTyped] = useState({ draft: '', caret: 0 });
  const completion = useCompletion(field, draft, typed.draft === draft ? typed.caret : 0);
  const onHistoryKey = useHistory();
  const isSuggesting = completion.suggestions.length > 0;

  useUndo(field);
  useAttaching(field);
  useRestingCaret(field);
  useLayoutEffect(() => {
    if (isRenaming) return;
    field.current?.focus();
    // The benchmark reads the launch's length from the first of these.
    performance.mark('composer');
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [isRenaming]);

  function onOwnKey(event: KeyboardEvent): boolean {
    const { key, shiftKey, repeat } = event;
    // With a request above, going back to it is what the key is pressed for.
    if (key === 'Tab' && shiftKey && !repeat && !chat.store.getState().pendingApproval) cycleMode(chat);
    else if (isSendKey(event)) submitDraft(chat, 'sendMessage');
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    // During composition every key is the input method's: Enter confirms a candidate.
    if (event.nativeEvent.isComposing || event.key === 'Process') return;
    if (completion.onKeyDown(event) || onHistoryKey(event) || onOwnKey(event)) event.preventDefault();
  }

  function onChange({ value, selectionStart }: HTMLTextAreaElement): void {
    // A sentence's first word is time enough to list the files that it may mention.
    if (draft === '') prepareFiles(chat.id, chat.folder, 'ifUnlisted');
    setTyped({ draft: value, caret: selectionStart });
    chat.dispatch({ type: 'inputChanged', text: value });
    chat.warmUp();
  }

  return (
    <div className={styles.composer}>
      {isSuggesting && <Suggestions {...completion} />}
      <Chips />
      <textarea
        ref={field}
        id={COMPOSER_ID}
        dir="auto"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={isSuggesting ? SUGGESTIONS_ID : undefined}
        aria-activedescendant={isSuggesting ? `${SUGGESTIONS_ID}-${completion.activeIndex}` : undefined}
        placeholder={isTurnOpen ? 'Queue a follow-up' : `Ask ${agent?.name ?? 'the agent'}, or type / @ !`}
        value={draft}
        onKeyDown={onKeyDown}
        onChange={({ target }) => onChange(target)}
        onSelect={({ currentTarget }) =>
          currentTarget.selectionStart !== typed.caret && setTyped({ draft: '', caret: 0 })
        }
        onBlur={() => setTyped({ draft: '', caret: 0 })}
      />
      <Toolbar />
    </div>
  );
}
