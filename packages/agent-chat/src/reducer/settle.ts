import type { AgentMessage, ContentSegment, MessageID, ToolCall } from '../model/index.ts';
import type { ChatContent } from './chat-content.ts';

type Parts = Pick<ChatContent, 'transcript' | 'toolCalls'>;

export const elapsed = ({ status }: ToolCall, now: number): number =>
  status.type === 'inProgress' ? now - status.startedAt : 0;

export const isUnfinished = ({ status }: ToolCall): boolean =>
  status.type === 'pending' || status.type === 'inProgress';

export function endThinking(segment: ContentSegment, at: number, reportedMs: number | null): ContentSegment {
  if (segment.type !== 'thinking' || segment.thinking.durationMs !== null) return segment;
  return {
    ...segment,
    thinking: { ...segment.thinking, durationMs: reportedMs ?? at - segment.thinking.startedAt },
  };
}

export function finishMessage(message: AgentMessage, at: number): AgentMessage {
  if (!message.isStreaming) return message;
  return {
    ...message,
    isStreaming: false,
    content: message.content.map((segment) => endThinking(segment, at, null)),
  };
}

/** Ends whatever the agent left open in these messages and under them. Background calls go on. */
export function settleMessages(parts: Parts, ids: Iterable<MessageID>, at: number): Parts {
  let { transcript, toolCalls } = parts;
  for (const id of ids) {
    transcript = transcript.update(id, (message) => finishMessage(message, at));
    for (const segment of transcript.get(id)?.content ?? []) {
      const call = segment.type === 'toolCall' ? toolCalls.get(segment.toolCallID) : undefined;
      if (!call || call.isBackground || !isUnfinished(call)) continue;
      const reason = { kind: 'stopped', output: { text: '' } } as const;
      toolCalls = toolCalls.update(call.id, () => ({
        ...call,
        status: { type: 'failed', at, duration: elapsed(call, at), reason },
      }));
      ({ transcript, toolCalls } = settleMessages({ transcript, toolCalls }, call.childMessageIDs, at));
    }
  }
  return { transcript, toolCalls };
}
