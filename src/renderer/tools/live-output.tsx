import { countNewlines, type ToolCall } from '@parley/agent-chat';
import { type ReactNode, useMemo } from 'react';
import { DisplayLines } from '../code/lines.ts';
import { OutputView } from '../code/output-view.tsx';
import { countOf } from '../ui/format.ts';
import styles from './tools.module.css';

/** How much of a running command's output is in view. */
const LIVE_LINES = 10;

function lastLines(text: string): string {
  const lines = new DisplayLines(text);
  return lines.textBetween(Math.max(0, lines.length - LIVE_LINES), lines.length);
}

/** The end of what a command has printed, and how much came before it. */
export function LiveOutput({ call: { liveOutput, printedLines, status } }: { call: ToolCall }): ReactNode {
  const isRunning = status.type === 'inProgress';
  const text = useMemo(() => (isRunning ? lastLines(liveOutput) : liveOutput), [isRunning, liveOutput]);
  const earlier = (printedLines?.count ?? 0) - countNewlines(text);
  return (
    <>
      {earlier > 0 && (
        <p className={styles.remark}>
          {printedLines?.isExact ? '' : 'At least '}
          {countOf(earlier, 'earlier line')}
        </p>
      )}
      <OutputView text={text} />
    </>
  );
}
