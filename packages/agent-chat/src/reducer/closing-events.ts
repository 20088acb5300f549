import type { AgentStreamEvent, AssistantError, ChatHead, SessionResult } from '../model/index.ts';

export type Ending = 'stopped' | 'interrupted' | AssistantError;

/** The result of a turn that ended with no word from the agent. */
export function unreportedResult(ending: Ending): SessionResult {
  const unknowns = { totalCostUSD: null, turnCostUSD: null, usage: null, agentMessageID: null };
  return typeof ending === 'string'
    ? { ...unknowns, outcome: ending, error: null }
    : { ...unknowns, outcome: 'failed', error: ending };
}

/** Settles all that was running when a chat's process went away, with each event in the turn that owns it. */
export function closingEvents(head: ChatHead, ending: Ending, at: number): AgentStreamEvent[] {
  const events: AgentStreamEvent[] = [];
  for (const { toolCallID: id, turnID } of head.backgroundTasks) {
    if (id)
      events.push({
        type: 'toolCallFailed',
        at,
        turnID,
        id,
        error: { kind: 'stopped', output: { text: '' } },
      });
  }
  const scheduled = head.configuration.scheduledWork?.map(({ description }) => `“${description}”`) ?? [];
  if (scheduled.length > 0) {
    const text = `The agent’s process ended, so its scheduled work will not run: ${scheduled.join(', ')}.`;
    events.push({ type: 'notice', at, turnID: head.lastTurnID, notice: { level: 'warning', text } });
  }
  if (head.openTurn)
    events.push({ type: 'sessionEnd', at, turnID: head.openTurn.id, result: unreportedResult(ending) });
  const error = head.openTurn || typeof ending === 'string' ? null : ending;
  events.push({ type: 'terminated', at, turnID: null, error });
  return events;
}
