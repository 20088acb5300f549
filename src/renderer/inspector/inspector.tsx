import { Download, Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useChat, useChatState } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { focusComposer } from '../composer/focus.ts';
import { tell } from '../ipc/tell.ts';
import { CopyButton, IconButton } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
import { SidePane } from '../ui/side-pane.tsx';
import styles from './inspector.module.css';
import { type InspectedLine, useTraffic } from './use-traffic.ts';

const SOURCES = {
  stdin: { mark: '→', name: 'Sent' },
  stdout: { mark: '←', name: 'Received' },
  stderr: { mark: '!', name: 'stderr' },
};
const ODD_TYPES = ['unknown', 'malformed', 'stderr'];
const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

/** Lines that are not JSON are wrapped, so that the file is valid whatever the agent printed. */
const asJSONL = (lines: readonly InspectedLine[]): string =>
  lines
    .map(
      ({ type, text }) =>
        `${type === 'stderr' || type === 'malformed' ? JSON.stringify({ type, text }) : text}\n`,
    )
    .join('');

export default function Inspector(): ReactNode {
  const { dispatch } = useChat();
  const [isPaused, setIsPaused] = useState(false);
  const [filter, setFilter] = useState('');
  const [opened, setOpened] = useState<number | null>(null);
  const total = useChatState(({ unknownEventCount }) => unknownEventCount);
  const malformed = useChatState(({ malformedCount }) => malformedCount);
  const all = useTraffic(isPaused);
  const shown = all.filter(({ type, source }) => !filter || type === filter || source === filter);

  const list = useRef<VirtualizerHandle>(null);
  const lastNumber = shown.at(-1)?.number;
  useEffect(() => {
    if (lastNumber) list.current?.scrollToIndex(shown.length - 1, { align: 'end' });
  }, [lastNumber, shown.length]);

  function toggle(number: number): void {
    // A line that is being read should hold still.
    setIsPaused(true);
    setOpened(opened === number ? null : number);
  }
  function close(): void {
    dispatch({ type: 'closeStreamInspector' });
    focusComposer();
  }

  const actions = (
    <>
      <IconButton
        icon={isPaused ? Play : Pause}
        label={isPaused ? 'Go on' : 'Pause'}
        onClick={() => setIsPaused(!isPaused)}
      />
      <CopyButton label="Copy lines" getText={() => asJSONL(shown)} />
      <IconButton
        icon={Download}
        label="Save as .jsonl"
        onClick={() => tell('saveFile', { name: 'stream.jsonl', text: asJSONL(shown) })}
      />
    </>
  );

  return (
    <SidePane title="Stream Inspector" actions={actions} onClose={close}>
      <div className={styles.filters}>
        <select aria-label="Filter by type" value={filter} onChange={({ target }) => setFilter(target.value)}>
          <option value="">All lines ({all.length})</option>
          <option value="stdin">Sent</option>
          <option value="stdout">Received</option>
          {[...Map.groupBy(all, ({ type }) => type)]
            .toSorted(([a], [b]) => a.localeCompare(b))
            .map(([type, own]) => (
              <option key={type} value={type}>
                {type} ({own.length})
              </option>
            ))}
        </select>
        <span>
          {total - malformed} unknown · {malformed} malformed
        </span>
      </div>
      <div className={styles.lines}>
        {all.length === 0 && <p>This chat’s agent has not run since Parley started.</p>}
        <Virtualizer ref={list} data={shown} itemSize={20}>
          {({ number, at, source, type, text }) => (
            <div key={number}>
              <button
                type="button"
                className={styles.line}
                data-odd={ODD_TYPES.includes(type)}
                aria-expanded={opened === number}
                onClick={() => toggle(number)}
              >
                <time>{clock.format(at)}</time>{' '}
                <span title={SOURCES[source].name}>{SOURCES[source].mark}</span> <b>{type}</b>{' '}
                <span className={layout.truncated}>{text.slice(0, 120)}</span>
              </button>
              {opened === number && <CodeView text={text} language="json" isWhole />}
            </div>
          )}
        </Virtualizer>
      </div>
    </SidePane>
  );
}
