import type { ChatHead } from '@parley/agent-chat';
import { countOf } from '../ui/format.ts';

export interface Activity {
  readonly label: string;
  readonly tone: 'working' | 'warning' | 'danger' | 'quiet';
}

const TURN_LABELS = {
  waiting: 'Waiting for the model',
  thinking: 'Thinking',
  writing: 'Writing',
  usingTools: 'Using tools',
  compacting: 'Compacting the conversation',
};

/** What the agent is doing or waiting for, in a few words. */
export function activityOf({
  status,
  openTurn,
  apiRetry,
  backgroundTasks,
  queue,
  isQueuePaused,
}: ChatHead): Activity {
  if (status.type === 'awaitingApproval') return { label: 'Waiting for you', tone: 'warning' };
  if (openTurn) return { label: apiRetry ? 'Retrying' : TURN_LABELS[openTurn.activity], tone: 'working' };
  if (queue.length > 0 && !isQueuePaused) return { label: 'Starting the agent', tone: 'working' };
  if (backgroundTasks.length > 0)
    return { label: `${countOf(backgroundTasks.length, 'background task')} running`, tone: 'working' };
  return status.type === 'error' ? { label: 'Failed', tone: 'danger' } : { label: 'Ready', tone: 'quiet' };
}
