import { type ReactNode, useMemo } from 'react';
import styles from './code.module.css';
import { colouredText } from './coloured-text.tsx';
import type { CodeSource } from './highlight/colouring.ts';
import { useColours } from './highlight/use-colours.ts';
import { LineList, type LineListProps } from './line-list.tsx';
import { DisplayLines, textsOf } from './lines.ts';

interface Props extends LineListProps {
  readonly text: string;
  readonly language: string;
  /** Numbers the lines, from this one. */
  readonly firstLine?: number | undefined;
}

export function CodeView({ text, language, firstLine, isWhole }: Props): ReactNode {
  const lines = useMemo(() => new DisplayLines(text), [text]);
  const source = useMemo(() => ({ language, lines: textsOf(lines), isOpen: false }), [language, lines]);
  const gutters = useMemo(() => {
    if (firstLine === undefined) return [];
    let number = firstLine;
    return Array.from({ length: lines.length }, (_, index) =>
      lines.at(index).continues ? '' : String(number++),
    );
  }, [lines, firstLine]);
  return (
    <LineList
      lines={lines}
      isWhole={isWhole}
      gutterCharacters={String((firstLine ?? 0) + lines.length).length + 1}
    >
      {(index) => (
        <Line
          key={index}
          source={source}
          index={index}
          gutter={gutters[index]}
          continues={lines.at(index).continues}
        />
      )}
    </LineList>
  );
}

function Line({
  source,
  index,
  gutter,
  continues,
}: {
  source: CodeSource;
  index: number;
  gutter: string | undefined;
  continues: boolean;
}): ReactNode {
  const runs = useColours(source, index, index + 1)[index];
  return (
    <div className={styles.line} data-gutter={gutter} data-continues={continues || undefined}>
      {colouredText(source.lines[index] ?? '', runs)}
    </div>
  );
}
