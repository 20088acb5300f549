import type { AgentStreamEvent } from '../model/index.ts';

/** Adds an event to a batch. A delta that continues the batch's last one is joined to it, and progress replaces progress. */
export function appendMerged(batch: AgentStreamEvent[], event: AgentStreamEvent): void {
  const last = batch.at(-1);
  const continuesLast =
    (event.type === 'textDelta' || event.type === 'thinkingDelta') &&
    last?.type === event.type &&
    last.messageID === event.messageID &&
    last.index === event.index;
  if (continuesLast) batch[batch.length - 1] = { ...last, text: last.text + event.text };
  else if (event.type === 'toolCallInputProgress' && last?.type === event.type && last.id === event.id)
    batch[batch.length - 1] = event;
  else batch.push(event);
}
