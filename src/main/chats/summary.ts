import { basename } from 'node:path';
import {
  type AgentInput,
  type AgentStreamEvent,
  type ChatHead,
  hasStandingWork,
  hasWork,
} from '@parley/agent-chat';
import type { ChatSummary } from '../../preload/contract.ts';

const MAX_TITLE_GRAPHEMES = 60;

function activityOf(head: ChatHead): ChatSummary['activity'] {
  if (head.status.type === 'awaitingApproval') return 'needsYou';
  if (hasWork(head)) return 'working';
  if (head.status.type === 'error') return 'failed';
  return head.sessionResult?.outcome === 'interrupted' ? 'interrupted' : 'idle';
}

function wordsOf(part: AgentInput): string {
  if (part.type === 'attachment') return part.name;
  return part.card?.type === 'path' ? basename(part.card.path) : part.text;
}

/** The first line of what the user typed, which comes after any attachments. */
export function titleOf(event: AgentStreamEvent): string | null {
  if (event.type !== 'userMessage') return null;
  const last = event.input.at(-1);
  const text = last ? wordsOf(last).slice(0, 2000) : '';
  const line = text
    .trim()
    .split('\n', 1)
    .join('')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const graphemes = Array.from(new Intl.Segmenter().segment(line.slice(0, 500)), ({ segment }) => segment);
  if (graphemes.length <= MAX_TITLE_GRAPHEMES) return line || 'Untitled';
  return `${graphemes
    .slice(0, MAX_TITLE_GRAPHEMES)
    .join('')
    .replace(/ \S{0,15}$/, '')}…`;
}

/** What the sidebar shows once `event` has made `head`. Returns the same object if that has not changed. */
export function summarize(
  before: ChatSummary,
  head: ChatHead,
  event: AgentStreamEvent,
  isInSight: () => boolean,
): ChatSummary {
  const activity = activityOf(head);
  const isStanding = hasStandingWork(head);
  const summary =
    isStanding === Boolean(before.hasStandingWork) ? before : { ...before, hasStandingWork: isStanding };
  if (event.type === 'userMessage')
    return {
      ...summary,
      activity,
      title: summary.title ?? titleOf(event),
      updatedAt: event.at,
      isArchived: false,
    };
  const isNews =
    event.type === 'sessionEnd'
      ? event.result.outcome !== 'stopped'
      : event.type === 'terminated' && event.error;
  if (isNews) return { ...summary, activity, isUnread: !isInSight() };
  return activity === summary.activity ? summary : { ...summary, activity };
}
