import { memo, type ReactNode, useEffect, useState } from 'react';
import code from '../code/code.module.css';
import { colouredText } from '../code/coloured-text.tsx';
import type { Runs } from '../code/highlight/syntax.ts';
import { useColours } from '../code/highlight/use-colours.ts';
import { CopyButton } from '../ui/button.tsx';
import { block } from './block.tsx';
import { CARET } from './caret.tsx';
import styles from './markdown.module.css';
import { MarkdownStream } from './markdown-stream.ts';
import type { CodePiece, Piece } from './pieces.ts';

export const PieceView = memo(function PieceView({
  piece,
  hasCaret,
}: {
  piece: Piece;
  hasCaret: boolean;
}): ReactNode {
  return piece.type === 'code' ? (
    <Code piece={piece} hasCaret={hasCaret} />
  ) : (
    <div className={styles.prose}>{block(piece.token, hasCaret, piece)}</div>
  );
});

const PIECES_A_FRAME = 24;

/** A whole text in one box, for places that are not rows of the transcript. */
export function Markdown({ text, isStreaming = false }: { text: string; isStreaming?: boolean }): ReactNode {
  const [stream] = useState(() => new MarkdownStream());
  const pieces = stream.update(text, !isStreaming);
  // A long text is drawn over several frames, so that opening it answers at once.
  const [limit, setLimit] = useState(PIECES_A_FRAME);
  const isCut = pieces.length > limit;
  useEffect(() => {
    const frame = isCut ? requestAnimationFrame(() => setLimit(limit + PIECES_A_FRAME)) : 0;
    return () => cancelAnimationFrame(frame);
  }, [isCut, limit]);
  return (
    <div className={styles.document}>
      {pieces.slice(0, limit).map((piece, index) => (
        <PieceView key={index} piece={piece} hasCaret={false} />
      ))}
    </div>
  );
}

function Code({
  piece: { block: source, from, lines, isLast },
  hasCaret,
}: {
  piece: CodePiece;
  hasCaret: boolean;
}): ReactNode {
  const colours = useColours(source, from, from + lines.length);
  return (
    <div className={styles.code} data-first={from === 0} data-last={isLast}>
      {from === 0 && <CodeHeader source={source} />}
      {lines.map((text, index) => (
        <CodeLine
          key={index}
          text={text}
          runs={colours[from + index]}
          hasCaret={hasCaret && index === lines.length - 1}
        />
      ))}
    </div>
  );
}

const CodeHeader = memo(function CodeHeader({ source }: { source: CodePiece['block'] }): ReactNode {
  return (
    <div className={styles.codeHeader}>
      <span>{source.language}</span>
      <CopyButton label="Copy code" getText={() => source.text} />
    </div>
  );
});

const CodeLine = memo(function CodeLine({
  text,
  runs,
  hasCaret,
}: {
  text: string;
  runs: Runs | undefined;
  hasCaret: boolean;
}): ReactNode {
  return (
    <div className={code.line}>
      {/* An empty element would drop its line from a copy. */}
      {text === '' ? <br /> : colouredText(text, runs)}
      {hasCaret && text !== '' && CARET}
    </div>
  );
});
