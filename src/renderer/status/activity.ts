import {
  type AgentChatState,
  isQueueMoving,
  isUnfinished,
  lastMessage,
  lastTurn,
  type ToolCall,
} from '@parley/agent-chat';
import { describeCall } from '../tools/describe-call.ts';
import { countOf } from '../ui/format.ts';

export interface Activity {
  readonly label: string;
  readonly tone: 'working' | 'warning' | 'danger' | 'quiet';
  readonly since: number | null;
  /** Output should be arriving, so a pause in it is news. */
  readonly expectsOutput?: boolean;
}

export const STARTING = 'Starting the agent';

const TURN_LABELS = {
  waiting: 'Waiting for the model',
  thinking: 'Thinking',
  writing: 'Writing',
  usingTools: 'Using tools',
  compacting: 'Compacting the conversation',
};

/** The agent waits for the first unfinished call of its last message. */
function currentCall(state: AgentChatState): ToolCall | undefined {
  for (const segment of lastMessage(state)?.content ?? []) {
    const call = segment.type === 'toolCall' ? state.toolCalls.get(segment.toolCallID) : undefined;
    if (call && isUnfinished(call) && !call.isBackground) return call;
  }
  return undefined;
}

/** A turn that has no end, though the chat's own agent is not in one, is being followed in a transcript. */
export const isWorkingElsewhere = (state: AgentChatState): boolean =>
  !state.openTurn &&
  lastTurn(state)?.entries.findLast(({ type }) => type === 'end' || type === 'message')?.type === 'message';

/** What the agent is doing or waiting for, and since when. */
export function activityOf(state: AgentChatState, folder: string): Activity {
  const { status, openTurn, apiRetry, backgroundTasks, rateLimit } = state;
  const working = (label: string, since: number | null = null): Activity => ({
    label,
    tone: 'working',
    since,
  });
  if (status.type === 'awaitingApproval') return { label: 'Waiting for you', tone: 'warning', since: null };
  if (openTurn) {
    const { activity, activitySince } = openTurn;
    if (apiRetry) return working('Retrying', activitySince);
    const call = activity === 'usingTools' ? currentCall(state) : undefined;
    if (!call)
      return { ...working(TURN_LABELS[activity], activitySince), expectsOutput: activity === 'writing' };
    const { verb, subject } = describeCall(call, folder);
    return working(
      `${verb} ${subject}`,
      call.status.type === 'inProgress' ? call.status.startedAt : activitySince,
    );
  }
  if (isQueueMoving(state)) return working(state.isTerminated || !state.lastTurnID ? STARTING : 'Sending');
  const subagents = backgroundTasks.filter(({ isSubagent }) => isSubagent).length;
  if (subagents > 0) return working(`${countOf(subagents, 'subagent')} working in the background`);
  if (isWorkingElsewhere(state)) return working('Working outside Parley');
  const running =
    backgroundTasks.length > 0 ? ` · ${countOf(backgroundTasks.length, 'background task')} running` : '';
  if (status.type !== 'error') return { label: `Ready${running}`, tone: 'quiet', since: null };
  const isLimited = rateLimit?.status === 'rejected' && (rateLimit.resetsAt ?? Infinity) > Date.now();
  return {
    label: isLimited ? 'Limit reached' : 'Failed',
    tone: 'danger',
    since: null,
  };
}
