import { type ReactNode, useMemo } from 'react';
import styles from './code.module.css';
import { colouredText } from './coloured-text.tsx';
import type { CodeSource } from './highlight/colouring.ts';
import { useColours } from './highlight/use-colours.ts';
import { LineList, type LineListProps } from './line-list.tsx';
import { displayLines } from './lines.ts';

interface Props extends LineListProps {
  readonly text: string;
  readonly language: string;
  /** Numbers the lines, from this one. */
  readonly firstLine?: number | undefined;
}

export function CodeView({ text, language, firstLine, isWhole }: Props): ReactNode {
  const lines = useMemo(() => displayLines(text), [text]);
  const source = useMemo(
    () => ({ language, lines: lines.map((line) => line.text), isOpen: false }),
    [language, lines],
  );
  function gutter(index: number): string | undefined {
    const number = lines[index]?.number ?? null;
    if (firstLine === undefined) return undefined;
    return number === null ? '' : String(firstLine + number);
  }
  return (
    <LineList
      lines={lines}
      isWhole={isWhole}
      gutterCharacters={String((firstLine ?? 0) + lines.length).length + 1}
    >
      {(index) => <Line key={index} source={source} index={index} gutter={gutter(index)} />}
    </LineList>
  );
}

function Line({
  source,
  index,
  gutter,
}: {
  source: CodeSource;
  index: number;
  gutter: string | undefined;
}): ReactNode {
  const runs = useColours(source, index, index + 1)[index];
  return (
    <div className={styles.line} data-gutter={gutter}>
      {colouredText(source.lines[index] ?? '', runs)}
    </div>
  );
}
