import type { List } from 'immutable';
import { ArrowDown } from 'lucide-react';
import {
  type ReactElement,
  type ReactNode,
  useCallback,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useChat, useChatState } from '../chat/context.ts';
import { focusComposer } from '../composer/focus.ts';
import { useReveal } from '../find/use-reveal.ts';
import { isFirstOfBlock } from '../markdown/pieces.ts';
import { RowBuilder } from './row-builder.ts';
import { RowView } from './row-view.tsx';
import type { Row } from './row.ts';
import { ScrollKeeper, TAIL_ROWS } from './scroll-keeper.ts';
import styles from './transcript.module.css';
import { useSelection } from './use-selection.ts';

/** Pixels drawn beyond the viewport, so that fast scrolling meets no blank rows. */
const OVERSCAN = 600;
const TALL_ROW = 400;

const elements = new WeakMap<Row, ReactElement>();

/** The list skips an item only if it is given the very same element. */
function elementOf(row: Row | undefined): ReactElement {
  if (!row) return <></>;
  const element = elements.get(row) ?? <RowView key={row.key} row={row} />;
  elements.set(row, element);
  return element;
}

export function Transcript({ placeholder }: { placeholder: ReactNode }): ReactNode {
  const chat = useChat();
  const [builder] = useState(() => new RowBuilder());
  const currentRows = useCallback(() => builder.update(chat.store.getState()), [builder, chat]);
  const rows = useChatState((state) => builder.update(state));
  const scroller = useRef<HTMLDivElement>(null);
  const selected = useSelection(scroller, currentRows, rows.first()?.key);
  const isFollowing = useChatState(({ scrollAnchorAtBottom }) => scrollAnchorAtBottom);
  const list = useRef<VirtualizerHandle>(null);
  const keeper = useRef<ScrollKeeper>(null);
  const tail = Array.from({ length: isFollowing ? TAIL_ROWS : 0 }, (_, back) => rows.size - 1 - back);
  const sought = useReveal(rows, scroller, keeper);
  const keepMounted = [...selected, ...tail, sought].filter((index) => index >= 0 && index < rows.size);
  const data = useMemo(() => ({ length: rows.size }), [rows.size]);
  const [itemSize] = useState(() => guessRowHeight(rows));
  const isShifted = useIsShifted(rows);

  useLayoutEffect(() => {
    if (scroller.current && list.current)
      keeper.current = new ScrollKeeper(chat, scroller.current, list.current, currentRows);
    return () => keeper.current?.dispose();
  }, [chat, currentRows]);

  return (
    <div className={styles.area}>
      <div
        ref={scroller}
        className={styles.scroller}
        role="log"
        aria-label="Transcript"
        aria-live="off"
        tabIndex={0}
        data-empty={rows.size === 0}
      >
        <Virtualizer
          ref={list}
          data={data}
          itemSize={itemSize}
          shift={isShifted}
          bufferSize={isFollowing ? 0 : OVERSCAN}
          keepMounted={keepMounted}
          onResize={() => keeper.current?.resized()}
        >
          {(_, index) => elementOf(rows.get(index))}
        </Virtualizer>
      </div>
      {placeholder}
      <JumpButton />
    </div>
  );
}

/** The list's own first guess is a line, so it would draw many screens of an enormous block to fill one. */
function guessRowHeight(rows: List<Row>): number | undefined {
  const isPart = (row: Row): boolean => row.type === 'markdown' && !isFirstOfBlock(row.piece);
  return rows.takeLast(16).count(isPart) > 8 ? TALL_ROW : undefined;
}

/** Whether the list last changed at its start, as when earlier turns load. */
function useIsShifted(rows: List<Row>): boolean {
  const [seen, setSeen] = useState({ firstKey: rows.first()?.key, shifted: null as List<Row> | null });
  const firstKey = rows.first()?.key;
  if (firstKey !== seen.firstKey) setSeen({ firstKey, shifted: seen.firstKey === undefined ? null : rows });
  return seen.shifted === rows;
}

function JumpButton(): ReactNode {
  const { dispatch } = useChat();
  if (useChatState(({ scrollAnchorAtBottom }) => scrollAnchorAtBottom)) return null;
  function jump(): void {
    dispatch({ type: 'scrollReachedBottom', isAtBottom: true });
    focusComposer();
  }
  return (
    <button
      type="button"
      className={styles.jump}
      aria-label="Jump to latest"
      title="Jump to latest"
      onClick={jump}
    >
      <ArrowDown />
    </button>
  );
}
