import { MAX_QUERY_LENGTH } from '@parley/agent-chat';
import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { useChat } from '../chat/context.ts';
import { focusComposer } from '../composer/focus.ts';
import { IconButton } from '../ui/button.tsx';
import { closeFind, FIND_FIELD_ID, findText, stepFind, useFind } from './find-store.ts';
import styles from './find.module.css';

export function FindBar(): ReactNode {
  const chat = useChat();
  const { chatID, query, result } = useFind();
  if (chatID !== chat.id) return null;

  function close(): void {
    closeFind();
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') close();
    else stepFind(chat, event.shiftKey ? -1 : 1);
  }

  const count = result?.total
    ? `${(result.index + 1).toLocaleString('en')} of ${result.total.toLocaleString('en')}`
    : 'No matches';
  return (
    <search className={styles.bar}>
      <Search />
      <input
        id={FIND_FIELD_ID}
        type="search"
        aria-label="Find in chat"
        placeholder="Find in chat"
        spellCheck={false}
        maxLength={MAX_QUERY_LENGTH}
        value={query}
        onChange={({ target }) => findText(chat, target.value)}
        onKeyDown={onKeyDown}
      />
      <output>{result && count}</output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        disabled={!result?.total}
        onClick={() => stepFind(chat, -1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        disabled={!result?.total}
        onClick={() => stepFind(chat, 1)}
      />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  );
}
