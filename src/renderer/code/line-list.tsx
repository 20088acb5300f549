import { type CSSProperties, type ReactElement, type ReactNode, useState } from 'react';
import { Virtualizer } from 'virtua';
import { useSoughtLine } from '../find/passage.tsx';
import { countOf } from '../ui/format.ts';
import styles from './code.module.css';

const HEAD_LINES = 12;
const TAIL_LINES = 6;
/** Folding away fewer lines than this would save nothing. */
const MIN_HIDDEN_LINES = 8;
/** More than this scroll in a window of their own, with only the visible ones drawn. */
const MAX_INLINE_LINES = 120;
const MAX_INLINE_CHARACTERS = 20_000;

export interface LineListProps {
  /** Starts with every line in reach, not only the first and last. */
  readonly isWhole?: boolean | undefined;
}

interface Props extends LineListProps {
  readonly lines: readonly { readonly text: string }[];
  readonly gutterCharacters?: number;
  readonly children: (index: number) => ReactElement;
}

const charactersIn = (lines: Props['lines']): number => lines.reduce((sum, { text }) => sum + text.length, 0);

const lengthOf = (lines: Props['lines']): string =>
  lines.length > MAX_INLINE_LINES ? countOf(lines.length, 'line') : countOf(charactersIn(lines), 'character');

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
  const hasLongLines = count > 6 && lines.slice(0, HEAD_LINES).some(({ text }) => text.length > 1000);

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
  return (
    <div>
      <p className={styles.count}>{lengthOf(lines)}</p>
      <div className={`${styles.lines} ${styles.window}`} style={style} data-lines="scrolling" tabIndex={0}>
        <Virtualizer data={lines} keepMounted={sought ? [sought.index] : undefined}>
          {(_, index) => renderLine(index)}
        </Virtualizer>
      </div>
    </div>
  );
}
