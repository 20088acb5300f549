import type { CompactBoundary } from '@parley/agent-chat';
import { Info, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link } from '../markdown/link.tsx';
import { PieceView } from '../markdown/markdown.tsx';
import { isFirstOfBlock, isLastOfBlock } from '../markdown/pieces.ts';
import { TerminalOffer } from '../status/terminal-offer.tsx';
import { Thinking } from '../tools/thinking.tsx';
import { ToolCard } from '../tools/tool-card.tsx';
import { ToolRun } from '../tools/tool-run.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { formatTokens } from '../ui/format.ts';
import { HoverActions } from './hover-actions.tsx';
import { Prompt } from './prompt.tsx';
import type { Row } from './row.ts';
import styles from './transcript.module.css';
import { TurnEnd } from './turn-end.tsx';

export const RowView = memo(function RowView({ row }: { row: Row }): ReactNode {
  const piece = row.type === 'markdown' ? row.piece : undefined;
  const fallback = (): ReactNode => (
    <div>{piece?.type === 'block' ? piece.source : 'This part cannot be shown.'}</div>
  );
  return (
    <div
      className={styles.row}
      data-type={row.type}
      data-row={row.key}
      data-opens={piece && isFirstOfBlock(piece)}
      data-closes={piece && isLastOfBlock(piece)}
    >
      <ErrorBoundary fallback={fallback}>{contentOf(row)}</ErrorBoundary>
    </div>
  );
});

function contentOf(row: Row): ReactNode {
  switch (row.type) {
    case 'prompt':
      return <Prompt message={row.message} turnID={row.turnID} />;
    case 'markdown':
      return (
        <div>
          <PieceView piece={row.piece} hasCaret={row.end === 'streaming'} />
          {row.end === 'finished' && <HoverActions messageID={row.messageID} />}
        </div>
      );
    case 'thinking':
      return <Thinking messageID={row.messageID} position={row.position} />;
    case 'tools':
      return row.ids.length === 1 && row.ids[0] ? <ToolCard id={row.ids[0]} /> : <ToolRun ids={row.ids} />;
    case 'citation':
      return (
        <div className={styles.remark} title={row.citation.citedText}>
          <span>[{row.number}]</span> <Link href={row.citation.url ?? ''}>{row.citation.title}</Link>
        </div>
      );
    case 'compaction':
      return <div className={styles.divider}>{describeCompaction(row.boundary)}</div>;
    case 'notice':
      return (
        <>
          <div className={styles.remark} data-level={row.notice.level}>
            {row.notice.level === 'warning' ? <TriangleAlert /> : <Info />} {row.notice.text}
          </div>
          {row.notice.offersTerminal && (
            <p>
              <TerminalOffer />
            </p>
          )}
        </>
      );
    case 'end':
      return <TurnEnd turnID={row.turnID} result={row.result} at={row.at} />;
  }
}

function describeCompaction({ trigger, tokensBefore, tokensAfter }: CompactBoundary): string {
  const sizes =
    tokensBefore !== null && tokensAfter !== null
      ? ` · ${formatTokens(tokensBefore)} → ${formatTokens(tokensAfter)} tokens`
      : '';
  return `Conversation compacted${trigger === 'auto' ? ' automatically' : ''}${sizes}`;
}
