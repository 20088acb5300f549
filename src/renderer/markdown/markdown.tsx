import { memo, type ReactNode, useEffect, useState } from 'react';
import code from '../code/code.module.css';
import { colouredText } from '../code/coloured-text.tsx';
import type { Runs } from '../code/highlight/syntax.ts';
import { useColours } from '../code/highlight/use-colours.ts';
import { reveal } from '../code/invisible.ts';
import { CopyButton } from '../ui/button.tsx';
import { blocksOf } from './block.tsx';
import { CARET } from './caret.tsx';
import { inContainers } from './containers.tsx';
import { TypesetsMaths } from './maths/formula.tsx';
import styles from './markdown.module.css';
import { MarkdownStream } from './markdown-stream.ts';
import { type CodePiece, isFirstOfBlock, type Piece, sourceOf } from './pieces.ts';

export const PieceView = memo(function PieceView({
  piece,
  hasCaret,
}: {
  piece: Piece;
  hasCaret: boolean;
}): ReactNode {
  if (piece.type === 'code' && piece.block.path.length === 0)
    return <Code piece={piece} hasCaret={hasCaret} />;
  return (
    <div className={styles.prose} data-first={isFirstOfBlock(piece)}>
      {piece.type === 'block' ? blocksOf(piece, hasCaret) : nestedCode(piece, hasCaret)}
    </div>
  );
});

function nestedCode(piece: CodePiece, hasCaret: boolean): ReactNode {
  const { path, inherited } = piece.block;
  const isContinued = piece.from > 0;
  return inContainers([{ type: 'code', path, isContinued }], isContinued ? path.length : inherited, () => (
    <Code piece={piece} hasCaret={hasCaret} />
  ));
}

const A_FRAME = { pieces: 24, characters: 6000 };

/** How many pieces are drawn in the frame after `drawn` of them were. */
function nextLimit(pieces: readonly Piece[], drawn: number): number {
  let size = 0;
  const last = pieces
    .slice(drawn, drawn + A_FRAME.pieces)
    .findIndex((piece) => (size += sourceOf(piece).length) >= A_FRAME.characters);
  return drawn + (last === -1 ? A_FRAME.pieces : last + 1);
}

/** A whole text in one box, for places that are not rows of the transcript. */
export function Markdown({ text, isStreaming = false }: { text: string; isStreaming?: boolean }): ReactNode {
  const [stream] = useState(() => new MarkdownStream());
  const pieces = stream.update(text, !isStreaming);
  // A long text is drawn over several frames, so that opening it answers at once.
  const [limit, setLimit] = useState(() => nextLimit(pieces, 0));
  const next = pieces.length > limit ? nextLimit(pieces, limit) : limit;
  useEffect(() => {
    const frame = next > limit ? requestAnimationFrame(() => setLimit(next)) : 0;
    return () => cancelAnimationFrame(frame);
  }, [next, limit]);
  return (
    <div className={styles.document}>
      {pieces.slice(0, limit).map((piece, index) => (
        <PieceView key={index} piece={piece} hasCaret={false} />
      ))}
    </div>
  );
}

/** For text that the user judges a call by, in which nothing may be hidden. */
export const RevealedMarkdown = ({ text }: { text: string }): ReactNode => (
  <TypesetsMaths value={false}>
    <Markdown text={reveal(text.replaceAll('\r\n', '\n'))} />
  </TypesetsMaths>
);

function Code({
  piece: { block: source, from, lines, isLast },
  hasCaret,
}: {
  piece: CodePiece;
  hasCaret: boolean;
}): ReactNode {
  const colours = useColours(source, from, from + lines.length);
  return (
    <div
      className={styles.code}
      dir="ltr"
      data-first={from === 0}
      data-last={isLast}
      data-code
      data-info={source.info}
    >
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
      <span>{source.info}</span>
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
