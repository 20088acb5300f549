import {
  type CSSProperties,
  Fragment,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useState,
} from 'react';
import { Virtualizer } from 'virtua';
import { useSoughtLine } from '../find/passage.tsx';
import { countOf } from '../ui/format.ts';
import styles from './code.module.css';
import { type Lines, textsOf } from './lines.ts';

const HEAD_LINES = 12;
const TAIL_LINES = 6;
/** Folding away fewer lines than this would save nothing. */
const MIN_HIDDEN_LINES = 8;
/** More than this scroll in a window of their own, with only the visible ones drawn. */
const MAX_INLINE_LINES = 120;
const MAX_INLINE_CHARACTERS = 20_000;
/**
 * Browsers cap an element's height, at 16 million pixels on a Retina screen. So a longer list is drawn in groups of
 * lines, and a group takes up no more than MAX_UNSEEN_HEIGHT until it has been in view.
 */
const MAX_GROUPS = 20_000;
const MAX_UNSEEN_HEIGHT = 400;
/** Pixels drawn beyond the view, so that a group has its real height before a fast scroll gets to it. */
const GROUP_OVERSCAN = 1000;
const LINE_HEIGHT = 19;

export interface LineListProps {
  /** Starts with every line in reach, not only the first and last. */
  readonly isWhole?: boolean | undefined;
}

interface Props extends LineListProps {
  readonly lines: Lines;
  readonly gutterCharacters?: number;
  readonly children: (index: number) => ReactElement;
}

const charactersIn = (lines: Lines): number => textsOf(lines).reduce((sum, text) => sum + text.length, 0);

const lengthOf = (lines: Lines): string =>
  lines.length > MAX_INLINE_LINES ? countOf(lines.length, 'line') : countOf(charactersIn(lines), 'character');

/** The browser would glide to where the edge was, while the lines that it passes change the list's height. */
function jumpToEdge(event: KeyboardEvent<HTMLElement>): void {
  const edge = event.metaKey ? { ArrowUp: 'Home', ArrowDown: 'End' }[event.key] : event.key;
  if (edge !== 'Home' && edge !== 'End') return;
  event.preventDefault();
  event.currentTarget.scrollTop = edge === 'Home' ? 0 : event.currentTarget.scrollHeight;
}

export function LineList({ lines, isWhole, gutterCharacters = 0, children }: Props): ReactNode {
  const [isOpened, setIsOpened] = useState(false);
  const sought = useSoughtLine(lines);
  if (sought && !isOpened && sought.index >= HEAD_LINES) setIsOpened(true);
  const renderLine = (index: number): ReactElement =>
    index === sought?.index ? (
      <div key={index} data-sought={sought.nth}>
        {children(index)}
      </div>
    ) : (
      children(index)
    );
  const count = lines.length;
  const range = (from: number, to: number): ReactNode =>
    Array.from({ length: to - from }, (_, index) => renderLine(from + index));
  const style = { '--gutter': `${gutterCharacters + 1}ch` } as CSSProperties;
  const isHeavy = count > MAX_INLINE_LINES || charactersIn(lines) > MAX_INLINE_CHARACTERS;
  const hasLongLines = count > 6 && textsOf(lines, 0, HEAD_LINES).some((text) => text.length > 1000);

  if (!isWhole && !isOpened && !hasLongLines && count >= HEAD_LINES + TAIL_LINES + MIN_HIDDEN_LINES) {
    return (
      <div className={styles.lines} style={style}>
        {range(0, HEAD_LINES)}
        <button type="button" className={styles.more} aria-expanded={false} onClick={() => setIsOpened(true)}>
          Show {(count - HEAD_LINES - TAIL_LINES).toLocaleString('en')} more lines
        </button>
        {range(count - TAIL_LINES, count)}
      </div>
    );
  }
  if (!isHeavy) {
    return (
      <div className={styles.lines} style={style} data-lines="all">
        {range(0, count)}
      </div>
    );
  }
  const groupSize = Math.ceil(count / MAX_GROUPS);
  const groups = Math.ceil(count / groupSize);
  // With the last groups measured, a jump to the end lands on the last line.
  const keepMounted = [
    ...(groupSize > 1 ? [groups - 2, groups - 1] : []),
    // A phrase that Find is at may end in the next group.
    ...(sought
      ? [0, 1].map((next) => Math.min(groups - 1, Math.floor(sought.index / groupSize) + next))
      : []),
  ];
  return (
    <div key={groupSize}>
      <p className={styles.count}>{lengthOf(lines)}</p>
      {/* oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the keys only scroll, as in any scrolling box */}
      <div
        className={`${styles.lines} ${styles.window}`}
        style={style}
        data-lines="scrolling"
        tabIndex={0}
        onKeyDown={jumpToEdge}
      >
        <Virtualizer
          data={{ length: groups }}
          itemSize={groupSize > 1 ? Math.min(groupSize * LINE_HEIGHT, MAX_UNSEEN_HEIGHT) : undefined}
          bufferSize={groupSize > 1 ? GROUP_OVERSCAN : undefined}
          keepMounted={keepMounted}
        >
          {(_, group) => (
            <Fragment key={group}>
              {range(group * groupSize, Math.min(count, (group + 1) * groupSize))}
            </Fragment>
          )}
        </Virtualizer>
      </div>
    </div>
  );
}
