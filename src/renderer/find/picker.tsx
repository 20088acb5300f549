import { MAX_QUERY_LENGTH } from '@parley/agent-chat';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { Dialog } from '../ui/dialog.tsx';
import styles from './find.module.css';

interface Props<Item> {
  readonly title: string;
  readonly query: string;
  readonly onQuery: (query: string) => void;
  readonly items: readonly Item[];
  readonly firstActive?: number;
  readonly filters?: ReactNode;
  readonly status: string;
  readonly children: (item: Item) => ReactNode;
  readonly onChoose: (item: Item) => void;
  readonly onNearEnd?: () => void;
  readonly onClose: () => void;
}

const NEAR_END = 10;

/** A dialog of a text field over a list of any length. */
export function Picker<Item>(props: Props<Item>): ReactNode {
  const { title, query, items, firstActive = 0, onNearEnd } = props;
  const [moved, setMoved] = useState({ query, index: -1 });
  const active = Math.min(
    items.length - 1,
    moved.query === query && moved.index >= 0 ? moved.index : firstActive,
  );
  const list = useRef<VirtualizerHandle>(null);
  const id = useId();
  useEffect(() => {
    if (active >= 0) list.current?.scrollToIndex(active, { align: 'nearest' });
  }, [active]);

  function choose(item: Item | undefined): void {
    if (item === undefined) return;
    // Closing first gives the focus back, so that the choice can take it.
    document.getElementById(id)?.closest('dialog')?.close();
    props.onClose();
    props.onChoose(item);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: NEAR_END, PageUp: -NEAR_END }[event.key];
    if (event.nativeEvent.isComposing || (!by && event.key !== 'Enter')) return;
    event.preventDefault();
    if (by) setMoved({ query, index: Math.max(0, Math.min(items.length - 1, active + by)) });
    else choose(items[active]);
  }

  function onScroll(offset: number): void {
    const handle = list.current;
    if (handle && handle.findItemIndex(offset + handle.viewportSize) > items.length - NEAR_END) onNearEnd?.();
  }

  return (
    <Dialog title={title} hidesTitle onClose={props.onClose}>
      <div className={styles.field}>
        <input
          data-autofocus
          role="combobox"
          aria-expanded={items.length > 0}
          aria-controls={id}
          aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
          aria-label={title}
          placeholder={title}
          spellCheck={false}
          maxLength={MAX_QUERY_LENGTH}
          value={query}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => props.onQuery(target.value)}
          onKeyDown={onKeyDown}
        />
        {props.filters}
      </div>
      <div
        id={id}
        className={styles.list}
        role="listbox"
        aria-label="Results"
        tabIndex={0}
        hidden={items.length === 0}
      >
        <Virtualizer ref={list} data={items} keepMounted={active >= 0 ? [active] : []} onScroll={onScroll}>
          {(item, index) => (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the text field has the list's keys
            <div
              key={index}
              id={`${id}-${index}`}
              className={styles.option}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onClick={() => choose(item)}
            >
              {props.children(item)}
            </div>
          )}
        </Virtualizer>
      </div>
      <output className={styles.status}>{props.status}</output>
    </Dialog>
  );
}
