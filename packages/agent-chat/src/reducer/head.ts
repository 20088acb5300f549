import type {
  AgentChatStatus,
  AgentStreamEvent,
  ApprovalRequest,
  ChatHead,
  TurnActivity,
} from '../model/index.ts';
import type { EventOf } from '../session/event-body.ts';
import { deriveStatus } from './status.ts';

export const EMPTY_HEAD: ChatHead = {
  status: { type: 'idle' },
  isTerminated: false,
  failure: null,
  openTurn: null,
  lastTurnID: null,
  approvals: [],
  pendingApproval: null,
  queue: [],
  isQueuePaused: false,
  plan: [],
  backgroundTasks: [],
  configuration: {},
  commands: [],
  models: [],
  sessionInit: null,
  sessionResult: null,
  rateLimit: null,
  apiRetry: null,
  costUSD: null,
  contextTokens: null,
  unknownEventCount: 0,
  malformedCount: 0,
};

type HeadChange = Partial<ChatHead> | null;

/** Whether there is anything for Stop to stop. */
export const isBusy = (head: ChatHead): boolean => head.openTurn !== null || head.backgroundTasks.length > 0;

/** Whether a queued message goes out as soon as it can. */
export const isQueueMoving = ({ queue, isQueuePaused }: ChatHead): boolean =>
  queue.length > 0 && !isQueuePaused;

/** The agent is at work, or about to be. A command that it left in the background, such as a dev server, does not count. */
export const hasWork = (head: ChatHead): boolean =>
  head.openTurn !== null || head.backgroundTasks.some(({ isSubagent }) => isSubagent) || isQueueMoving(head);

/** Something runs or is scheduled outside any turn, and would end with the agent's process. */
export const hasStandingWork = ({ backgroundTasks, configuration }: ChatHead): boolean =>
  backgroundTasks.length > 0 || Boolean(configuration.scheduledWork?.length);

/** Returns the same object when the event leaves the head as it is, as nearly every delta does. */
export function reduceHead<Head extends ChatHead>(head: Head, event: AgentStreamEvent): Head {
  const change = changeFor(head, event);
  if (!change) return head;
  const changed = { ...head, ...change };
  const status = deriveStatus(changed);
  return { ...changed, status: isSameStatus(status, head.status) ? head.status : status };
}

const isSameStatus = (a: AgentChatStatus, b: AgentChatStatus): boolean =>
  a.type === b.type && a.type !== 'error';

function changeFor(head: ChatHead, event: AgentStreamEvent): HeadChange {
  switch (event.type) {
    case 'agentStarted':
      return { isTerminated: false, failure: head.failure?.turnID ? head.failure : null };
    case 'sessionInit': {
      if (event.isImported) return { sessionInit: event.info };
      const { model, permissionMode } = event.info;
      const configuration = { ...head.configuration, model, permissionMode };
      return {
        sessionInit: event.info,
        configuration,
        isTerminated: false,
        failure: head.openTurn ? head.failure : null,
      };
    }
    case 'configuration':
      return { configuration: { ...head.configuration, ...event.configuration } };
    case 'offerings':
      return { commands: event.commands, models: event.models };
    case 'sessionLost':
      return { sessionInit: null, contextTokens: null, plan: [] };
    case 'terminated':
      return {
        ...withApprovals([]),
        ...withSteeringUndone(head),
        isTerminated: true,
        openTurn: null,
        apiRetry: null,
        backgroundTasks: [],
        ...(hasStandingWork(head) && { configuration: { ...head.configuration, scheduledWork: [] } }),
        failure: event.error ? { error: event.error, turnID: null } : head.failure,
      };
    case 'rewound':
      return { lastTurnID: event.toTurnID, failure: null, sessionResult: null };
    case 'turnStarted':
      return event.isImported
        ? { lastTurnID: event.turnID, failure: null, sessionResult: null }
        : turnStarted(head, event);
    case 'sessionEnd':
      return event.isImported ? null : turnEnded(head, event);
    case 'messageStarted':
      return messageStarted(head, event);
    case 'textDelta':
      return outputResumed(head, event, 'writing');
    case 'thinkingStarted':
      return outputResumed(head, event, 'thinking');
    case 'toolCallStarted':
      return outputResumed(head, event, 'usingTools');
    case 'activity':
      // A retry is announced as a new request too, and is not over until output comes.
      return head.apiRetry ? null : outputResumed(head, event, event.activity);
    case 'userMessage': {
      const read = head.queue.find(({ isSteering }) => isSteering);
      return read ? withoutQueued(head, read.id) : null;
    }
    case 'approvalRequested':
      return withApprovals([...head.approvals, event.request]);
    case 'approvalResolved':
      return withApprovals(head.approvals.filter(({ id }) => id !== event.id));
    case 'backgroundTasks':
      return { backgroundTasks: event.tasks, apiRetry: head.openTurn && head.apiRetry };
    case 'plan':
      return { plan: event.entries };
    case 'planEntryChanged':
      return { plan: changePlan(head.plan, event) };
    case 'apiRetry':
      return { apiRetry: event.retry };
    case 'rateLimitStatus':
      return { rateLimit: event.info };
    case 'contextUsage':
      return { contextTokens: event.usedTokens };
    case 'compactBoundary':
      return { contextTokens: event.boundary.tokensAfter };
    case 'messageQueued':
      return { queue: [...head.queue, event.message] };
    case 'messageDequeued':
      return withoutQueued(head, event.id);
    case 'promptUnread':
      return promptUnread(head, event);
    case 'queuePaused':
      return { isQueuePaused: event.isPaused && head.queue.length > 0 };
    case 'unknownEvent':
      return {
        unknownEventCount: head.unknownEventCount + 1,
        malformedCount: head.malformedCount + Number(event.reason === 'malformed'),
      };
    case 'toolCallInputProgress':
    case 'toolCallOutput':
    case 'thinkingDelta':
    case 'thinkingEnded':
    case 'citation':
    case 'blockReplaced':
    case 'blocksAbandoned':
    case 'messageCompleted':
    case 'toolCallInputReady':
    case 'toolCallBegan':
    case 'toolCallProgress':
    case 'toolCallCompleted':
    case 'toolCallFailed':
    case 'compactSummary':
    case 'checkpoint':
    case 'folderChanged':
    case 'notice':
      return null;
  }
}

const withApprovals = (approvals: readonly ApprovalRequest[]): HeadChange => ({
  approvals,
  pendingApproval: approvals[0] ?? null,
});

function withoutQueued(head: ChatHead, id: string): HeadChange {
  const queue = head.queue.filter((message) => message.id !== id);
  return { queue, isQueuePaused: head.isQueuePaused && queue.length > 0 };
}

/** The prompt waits in the queue, where the user can see that it was not read. */
function promptUnread({ queue }: ChatHead, { id, input }: EventOf<'promptUnread'>): HeadChange {
  const index = queue.findIndex(({ isSteering }) => isSteering);
  const message = { id: queue[index]?.id ?? id, input, isSteering: false };
  return { queue: index === -1 ? [...queue, message] : queue.with(index, message), isQueuePaused: true };
}

/** A process that has gone will read nothing more. */
function withSteeringUndone({ queue }: ChatHead): HeadChange {
  if (!queue.some(({ isSteering }) => isSteering)) return null;
  return { queue: queue.map((message) => ({ ...message, isSteering: false })), isQueuePaused: true };
}

function changePlan(
  plan: ChatHead['plan'],
  { id, text, status }: EventOf<'planEntryChanged'>,
): ChatHead['plan'] {
  if (status === 'deleted') return plan.filter((entry) => entry.id !== id);
  const index = plan.findIndex((entry) => entry.id === id);
  const entry = plan[index];
  if (entry) return plan.with(index, { id, text: text ?? entry.text, status: status ?? entry.status });
  return text === null ? plan : [...plan, { id, text, status: status ?? 'pending' }];
}

function turnStarted(head: ChatHead, { turnID, at }: EventOf<'turnStarted'>): HeadChange {
  if (!turnID) return null;
  return {
    openTurn: { id: turnID, startedAt: at, activity: 'waiting', activitySince: at, messageID: null },
    lastTurnID: turnID,
    failure: null,
    // The agent says so again if the limit still holds.
    rateLimit: head.rateLimit?.status === 'rejected' ? null : head.rateLimit,
  };
}

function turnEnded(head: ChatHead, { result, turnID }: EventOf<'sessionEnd'>): HeadChange {
  return {
    sessionResult: result,
    openTurn: null,
    apiRetry: null,
    failure: result.error && { error: result.error, turnID },
    costUSD: result.turnCostUSD === null ? head.costUSD : (head.costUSD ?? 0) + result.turnCostUSD,
    // After a stop or a failure the user decides whether what they queued still makes sense.
    isQueuePaused: head.isQueuePaused || (head.queue.length > 0 && result.outcome !== 'completed'),
  };
}

function messageStarted(head: ChatHead, event: EventOf<'messageStarted'>): HeadChange {
  const { openTurn, apiRetry } = head;
  // The retry may have been a subagent's.
  if (event.parentToolUseID || openTurn?.id !== event.turnID) return apiRetry && { apiRetry: null };
  const resumed = outputResumed(head, event, 'waiting');
  return { ...resumed, openTurn: { ...(resumed?.openTurn ?? openTurn), messageID: event.id } };
}

/** No event marks the end of a retry: output does. */
function outputResumed(
  { openTurn, apiRetry }: ChatHead,
  event: AgentStreamEvent,
  activity: TurnActivity,
): HeadChange {
  if (!openTurn || openTurn.id !== event.turnID) return null;
  if ('messageID' in event && event.messageID !== openTurn.messageID) return null;
  if (openTurn.activity === activity && !apiRetry) return null;
  return { openTurn: { ...openTurn, activity, activitySince: event.at }, apiRetry: null };
}
