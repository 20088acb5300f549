import { isUnfinished, type ToolCallID } from '@parley/agent-chat';
import { Files } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { useChatState } from '../chat/context.ts';
import { runKey } from '../transcript/row.ts';
import { countOf } from '../ui/format.ts';
import { Spinner } from '../ui/spinner.tsx';
import { isWaiting } from './describe-call.ts';
import { Disclosure } from './disclosure.tsx';
import { ToolCard } from './tool-card.tsx';
import styles from './tools.module.css';

/** A run of reads and searches, folded into one line. */
export function ToolRun({ ids }: { ids: readonly ToolCallID[] }): ReactNode {
  const { reads, searches, unsuccessful, isRunning, hasWaiting, isAsking } = useChatState(
    useShallow(({ toolCalls, approvals }) => {
      const calls = ids.flatMap((id) => toolCalls.get(id) ?? []);
      return {
        reads: calls.filter(({ kind }) => kind === 'read').length,
        searches: calls.filter(({ kind }) => kind === 'search').length,
        unsuccessful: calls.filter(({ status }) => status.type === 'failed').length,
        isRunning: calls.some((call) => isUnfinished(call) && !isWaiting(call)),
        hasWaiting: calls.some(isWaiting),
        isAsking: approvals.some(({ toolCallID }) => toolCallID && ids.includes(toolCallID)),
      };
    }),
  );
  const summary = (
    <>
      {isRunning && !isAsking ? <Spinner /> : <Files />}
      <span>
        {searches > 0
          ? isRunning
            ? 'Exploring'
            : hasWaiting
              ? 'Explore'
              : 'Explored'
          : isRunning
            ? 'Reading'
            : 'Read'}
      </span>{' '}
      <span className={styles.subject}>
        {[reads > 0 && countOf(reads, 'file'), searches > 0 && countOf(searches, 'search', 'searches')]
          .filter(Boolean)
          .join(', ')}
      </span>{' '}
      {hasWaiting && !isRunning && <span>· {isAsking ? 'needs you' : 'waiting'} </span>}
      {unsuccessful > 0 && <span className={styles.bad}>· {unsuccessful} did not finish</span>}
    </>
  );
  return (
    <Disclosure id={runKey(ids)} startsOpen={unsuccessful > 0 || isAsking} summary={summary}>
      <div className={styles.nested}>
        {ids.map((id) => (
          <ToolCard key={id} id={id} />
        ))}
      </div>
    </Disclosure>
  );
}
