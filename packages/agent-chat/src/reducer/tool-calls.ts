import type { AgentStreamEvent } from '../model/index.ts';
import type { ToolCall, ToolCallID } from '../model/index.ts';
import type { EventOf } from '../session/event-body.ts';
import { countNewlines } from '../tools/plain-text.ts';
import type { ChatContent } from './chat-content.ts';
import { editSegments } from './messages.ts';
import { elapsed, isUnfinished, settleMessages } from './settle.ts';

type ToolEvent = EventOf<
  | 'toolCallInputProgress'
  | 'toolCallOutput'
  | 'toolCallInputReady'
  | 'toolCallBegan'
  | 'toolCallProgress'
  | 'toolCallCompleted'
  | 'toolCallFailed'
  | 'approvalRequested'
  | 'approvalResolved'
>;

export const MAX_LIVE_OUTPUT = 16 * 1024;

export function startToolCall(
  content: ChatContent,
  { id, name, kind, messageID, index }: EventOf<'toolCallStarted'>,
): Partial<ChatContent> {
  return {
    ...editSegments(content, messageID, (segments) => [
      ...segments,
      { type: 'toolCall', index, toolCallID: id },
    ]),
    toolCalls: content.toolCalls.append({
      id,
      name,
      kind,
      input: null,
      detail: null,
      status: { type: 'pending' },
      parentMessageID: messageID,
      parentToolUseID: content.transcript.get(messageID)?.parentToolUseID ?? null,
      childMessageIDs: [],
      isBackground: false,
      progress: null,
      partialInput: null,
      liveOutput: '',
    }),
  };
}

export function reduceToolCall(content: ChatContent, event: ToolEvent): Partial<ChatContent> | null {
  const id = toolCallOf(event);
  const before = id && content.toolCalls.get(id);
  if (!before) return null;
  const call = { ...before, ...changeFor(before, event) };
  const toolCalls = content.toolCalls.update(call.id, () => call);
  return isUnfinished(call)
    ? { toolCalls }
    : settleMessages({ transcript: content.transcript, toolCalls }, call.childMessageIDs, event.at);
}

/** The call that an event is about, if any. */
export function toolCallOf(event: AgentStreamEvent): ToolCallID | null {
  if (event.type === 'approvalRequested') return event.request.toolCallID;
  if (event.type === 'approvalResolved') return event.toolCallID;
  return event.type.startsWith('toolCall') ? (event as EventOf<'toolCallStarted'>).id : null;
}

function changeFor(call: ToolCall, event: ToolEvent): Partial<ToolCall> {
  const { at } = event;
  const running =
    call.status.type === 'pending' ? ({ type: 'inProgress', startedAt: at } as const) : call.status;
  switch (event.type) {
    case 'toolCallInputProgress':
      return { partialInput: { path: event.path, lineCount: event.lineCount } };
    case 'toolCallOutput': {
      const { count = 0, isExact = true } = call.printedLines ?? {};
      return {
        liveOutput: (call.liveOutput + event.text).slice(-MAX_LIVE_OUTPUT),
        printedLines: event.printedLines ?? { count: count + countNewlines(event.text), isExact },
      };
    }
    case 'toolCallInputReady':
      return {
        partialInput: null,
        input: event.input,
        detail: event.detail,
        status: event.isQueued ? call.status : running,
      };
    case 'toolCallBegan':
      return { status: running };
    case 'toolCallProgress':
      return { progress: event.progress, isBackground: event.isBackground };
    // The time that the user takes to decide is not the tool's.
    case 'approvalRequested':
      return isUnfinished(call) ? { status: { type: 'pending' } } : {};
    case 'approvalResolved':
      return event.outcome === 'allowed' ? { status: running } : {};
    case 'toolCallCompleted':
      return {
        progress: null,
        status: { type: 'completed', at, duration: elapsed(call, at), output: event.output },
      };
    case 'toolCallFailed':
      return {
        progress: null,
        status: { type: 'failed', at, duration: elapsed(call, at), reason: event.error },
      };
  }
}
