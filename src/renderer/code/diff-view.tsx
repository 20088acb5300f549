import type { DiffHunk } from '@parley/agent-chat';
import { Fragment, type ReactNode, useMemo } from 'react';
import styles from './code.module.css';
import { colouredText } from './coloured-text.tsx';
import { type DiffLine, diffLines, stretchesOf } from './diff-lines.ts';
import type { CodeSource } from './highlight/colouring.ts';
import { useColours } from './highlight/use-colours.ts';
import { LineList, type LineListProps } from './line-list.tsx';
import { languageOfPath } from './lines.ts';

const SIGNS: Record<string, string> = { '+': '+', '-': '−' };

export interface PlacedLine {
  readonly line: DiffLine;
  readonly source: CodeSource;
  readonly index: number;
}

/** Each side is coloured as a text of its own: together, a changed line that opens a string or comment would open it twice. */
export function placeLines(lines: readonly DiffLine[], language: string): PlacedLine[] {
  const side = () => ({ language, lines: [] as string[], isOpen: false });
  const [before, after] = [side(), side()];
  return lines.map((line) => {
    if (line.sign !== '+') before.lines.push(line.text);
    if (line.sign !== '-') after.lines.push(line.text);
    const source = line.sign === '-' ? before : after;
    return { line, source, index: source.lines.length - 1 };
  });
}

interface Props extends LineListProps {
  readonly hunks: readonly DiffHunk[];
  readonly path: string;
  /** Counts long runs of spaces or blank lines, in place of showing them. */
  readonly foldsBlanks?: boolean;
}

export function DiffView({ hunks, path, isWhole, foldsBlanks }: Props): ReactNode {
  const lines = useMemo(() => diffLines(hunks, foldsBlanks), [hunks, foldsBlanks]);
  const placed = useMemo(() => placeLines(lines, languageOfPath(path)), [lines, path]);
  const digits = String(lines.findLast(({ number }) => number !== null)?.number ?? '').length;
  if (lines.length === 0) return <div className={`${styles.lines} ${styles.line}`}>No change.</div>;
  return (
    <LineList lines={lines} isWhole={isWhole} gutterCharacters={digits + 3}>
      {(index) =>
        placed[index] ? <DiffLineView key={index} {...placed[index]} /> : <Fragment key={index} />
      }
    </LineList>
  );
}

export function DiffLineView({ line, source, index }: PlacedLine): ReactNode {
  const runs = useColours(source, index, index + 1)[index];
  const stretches = useMemo(() => stretchesOf(line), [line]);
  return (
    <div
      className={styles.line}
      data-change={line.sign}
      data-gap={line.followsGap}
      data-gutter={`${line.number ?? ''} ${SIGNS[line.sign] ?? ' '}`}
    >
      {stretches.map(({ from, to, isChanged }) => {
        const Tag = isChanged ? 'mark' : Fragment;
        return <Tag key={from}>{colouredText(line.text, runs, from, to)}</Tag>;
      })}
    </div>
  );
}
