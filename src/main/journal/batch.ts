import {
  type AgentStreamEvent,
  type ChatHead,
  hasWork,
  MAX_INLINE_OUTPUT,
  type ToolOutput,
} from '@parley/agent-chat';
import type { ChatSummary } from '../../preload/contract.ts';

export interface Body {
  readonly text: string | null;
  readonly path: string | null;
}

/** One atomic write to a chat. */
export interface Batch {
  readonly chatID: string;
  readonly firstSeq: number;
  readonly events: readonly { readonly turnID: string | null; readonly json: string }[];
  readonly newTurns: readonly { readonly id: string; readonly parentID: string | null }[];
  readonly bodies: readonly (Body & { readonly toolCallID: string })[];
  /** Null where unchanged. */
  readonly head: { readonly json: string; readonly isLive: boolean } | null;
  readonly summary: ChatSummary | null;
}

export const isLive = (head: ChatHead): boolean => hasWork(head) || head.approvals.length > 0;

/** Frequent events that no page needs, since the stored head has what they did. */
const HEAD_ONLY = new Set<AgentStreamEvent['type']>(['activity', 'contextUsage']);

/** Turns events into rows, moving output that is over the inline limit out of them. */
export function toRows(events: readonly AgentStreamEvent[]): Pick<Batch, 'events' | 'newTurns' | 'bodies'> {
  const bodies: Batch['bodies'][number][] = [];

  function inline(toolCallID: string, output: ToolOutput): ToolOutput {
    const path = output.overflow?.type === 'file' ? output.overflow.path : null;
    const isTooLong = output.text.length > MAX_INLINE_OUTPUT;
    if (path || isTooLong) bodies.push({ toolCallID, path, text: isTooLong ? output.text : null });
    return isTooLong
      ? { ...output, text: output.text.slice(0, MAX_INLINE_OUTPUT), overflow: { type: 'stored' } }
      : output;
  }
  function slim(event: AgentStreamEvent): AgentStreamEvent {
    if (event.type === 'toolCallCompleted') return { ...event, output: inline(event.id, event.output) };
    if (event.type === 'toolCallFailed')
      return { ...event, error: { ...event.error, output: inline(event.id, event.error.output) } };
    return event;
  }

  return {
    events: events.map((event) => ({
      turnID: HEAD_ONLY.has(event.type) ? null : event.turnID,
      json: JSON.stringify(slim(event)),
    })),
    newTurns: events.flatMap((event) =>
      event.type === 'turnStarted' && event.turnID ? { id: event.turnID, parentID: event.parentID } : [],
    ),
    bodies,
  };
}
