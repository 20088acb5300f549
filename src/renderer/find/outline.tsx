import { fold, hasEveryTerm, parseQuery } from '@parley/agent-chat';
import { useEffect, useState, type ReactNode } from 'react';
import type { OutlineEntry } from '../../preload/found.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { parse, request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { countOf } from '../ui/format.ts';
import { closeDialog } from '../workspace/panels.ts';
import { showTurn } from './find-store.ts';
import styles from './find.module.css';
import { Picker } from './picker.tsx';
import layout from '../ui/layout.module.css';

export function Outline({ chat }: { chat: OpenChat }): ReactNode {
  const [query, setQuery] = useState('');
  const [entries, setEntries] = useState<readonly OutlineEntry[] | null>(null);
  useEffect(
    () => void request('outline', { chatID: chat.id }).then(parse).then(setEntries, reportFailure),
    [chat],
  );
  const parsed = parseQuery(query);
  const shown = (entries ?? [])
    .map((entry, index) => ({ ...entry, number: index + 1 }))
    .filter(({ text }) => !query || hasEveryTerm(fold(text), parsed));
  const current = shown.findIndex(({ turnID }) => turnID === chat.position?.turnID);
  return (
    <Picker
      title="Go to prompt"
      query={query}
      onQuery={setQuery}
      items={shown}
      firstActive={query ? 0 : current === -1 ? shown.length - 1 : current}
      status={entries ? countOf(shown.length, 'prompt') : 'Reading…'}
      onChoose={({ turnID }) => showTurn(turnID)}
      onClose={() => closeDialog('outline')}
    >
      {({ number, text }) => (
        <div className={styles.line}>
          <small>{number}</small> <span className={layout.truncated}>{text || 'An attachment'}</span>
        </div>
      )}
    </Picker>
  );
}
