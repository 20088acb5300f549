import {
  EMPTY_HEAD,
  hasStandingWork,
  hasWork,
  MAX_INLINE_OUTPUT,
  reduceHead,
  type AgentStreamEvent,
  type ChatHead,
  type ToolOutput,
} from '@parley/agent-chat';
import type { ChatSummary } from '../../preload/contract.ts';
import type { EventRow } from './packs.ts';
import { type AttachmentUse, withReferences } from './references.ts';
import type { SourceProgress } from './sources.ts';

export interface Body {
  readonly text: string | null;
  readonly path: string | null;
}

/** One atomic write to a chat. */
export interface Batch {
  readonly chatID: string;
  readonly firstSeq: number;
  readonly events: readonly EventRow[];
  readonly newTurns: readonly { readonly id: string; readonly parentID: string | null }[];
  readonly bodies: readonly (Body & { readonly toolCallID: string })[];
  readonly attachments: readonly AttachmentUse[];
  /** The chat's last turn, if there was a rewind. */
  readonly leaf: { readonly id: string | null } | null;
  /** The agent's sessions that the chat's own process has used. */
  readonly sessionIDs: readonly string[];
  /** Turns that were taken for the start of another branch, each with its real parent. */
  readonly relinked?: Batch['newTurns'];
  readonly source?: SourceProgress;
  /** Null where unchanged. */
  readonly head: { readonly json: string; readonly isLive: boolean } | null;
  readonly summary: ChatSummary | null;
}

export type Rows = Pick<
  Batch,
  'events' | 'newTurns' | 'bodies' | 'attachments' | 'leaf' | 'relinked' | 'sessionIDs' | 'source'
>;

export const isLive = (head: ChatHead): boolean =>
  hasWork(head) || hasStandingWork(head) || head.approvals.length > 0;

/** Frequent events that no page needs, since the stored head has what they did. */
const HEAD_ONLY = new Set<AgentStreamEvent['type']>(['activity', 'contextUsage']);

/** Turns events into rows, moving attachments, and output that is over the inline limit, out of them. */
export function toRows(events: readonly AgentStreamEvent[]): Rows {
  const bodies: Batch['bodies'][number][] = [];
  const attachments: AttachmentUse[] = [];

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
    const turnID = event.type === 'userMessage' ? event.turnID : null;
    return withReferences(event, (use) => attachments.push({ ...use, turnID }));
  }

  const isRewound = events.some(({ type }) => type === 'rewound');
  return {
    leaf: isRewound ? { id: events.reduce(reduceHead, EMPTY_HEAD).lastTurnID } : null,
    sessionIDs: events.flatMap((event) =>
      event.type === 'sessionInit' && !event.isImported ? event.info.agentSessionID : [],
    ),
    events: events.map((event) => ({
      turnID: HEAD_ONLY.has(event.type) ? null : event.turnID,
      json: JSON.stringify(slim(event)),
    })),
    newTurns: events.flatMap((event) =>
      event.type === 'turnStarted' && event.turnID ? { id: event.turnID, parentID: event.parentID } : [],
    ),
    bodies,
    attachments,
  };
}
