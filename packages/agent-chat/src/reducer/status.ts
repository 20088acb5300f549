import type { AgentChatStatus, AssistantError, ChatHead } from '../model/index.ts';

/** One or two retries are routine. From this attempt on, the status says that something is wrong. */
const WORRYING_ATTEMPT = 3;

function currentError({ failure, apiRetry, rateLimit }: ChatHead): AssistantError | null {
  if (failure) return failure.error;
  if (rateLimit?.status === 'rejected')
    return { kind: 'rateLimit', message: 'The usage limit has been reached.' };
  if (apiRetry && apiRetry.attempt >= WORRYING_ATTEMPT) {
    return { kind: 'server', message: `The request has failed ${apiRetry.attempt} times.` };
  }
  return null;
}

/** The one definition of a chat's status, for every process that shows it. */
export function deriveStatus(head: ChatHead): AgentChatStatus {
  if (head.approvals.length > 0) return { type: 'awaitingApproval' };
  const error = currentError(head);
  if (error) return { type: 'error', error };
  if (head.openTurn) return { type: head.openTurn.activity === 'thinking' ? 'thinking' : 'streaming' };
  return { type: head.isTerminated ? 'terminated' : 'idle' };
}
