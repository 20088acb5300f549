import type { AgentMessage, ContentSegment, MessageID } from '../model/index.ts';
import type { EventOf } from '../session/event-body.ts';
import type { ChatContent } from './chat-content.ts';
import { endThinking, finishMessage } from './settle.ts';

type Segments = readonly ContentSegment[];
type BlockEvent = EventOf<
  'textDelta' | 'thinkingStarted' | 'thinkingDelta' | 'thinkingEnded' | 'citation' | 'blockReplaced'
>;

const BLANK = { model: null, stopReason: null, usage: null, error: null, parentToolUseID: null };

export function userMessage({ id, at, input }: EventOf<'userMessage'>): AgentMessage {
  const content = input.map((part, index) => ({ ...part, index }));
  return { ...BLANK, id, role: 'user', content, createdAt: at, isStreaming: false };
}

export function startMessage(
  { transcript, toolCalls }: ChatContent,
  event: EventOf<'messageStarted'>,
): Partial<ChatContent> {
  const { id, role, model, parentToolUseID, at } = event;
  return {
    transcript: transcript.append({
      ...BLANK,
      id,
      role,
      model,
      parentToolUseID,
      content: [],
      createdAt: at,
      isStreaming: true,
    }),
    toolCalls: parentToolUseID
      ? toolCalls.update(parentToolUseID, (call) => ({
          ...call,
          childMessageIDs: [...call.childMessageIDs, id],
        }))
      : toolCalls,
  };
}

export function completeMessage(
  { transcript }: ChatContent,
  event: EventOf<'messageCompleted'>,
): Partial<ChatContent> {
  const { id, stopReason, usage, error, at } = event;
  return {
    transcript: transcript.update(id, (message) => ({
      ...finishMessage(message, at),
      stopReason,
      usage,
      error,
    })),
  };
}

export function editSegments(
  { transcript, revision }: ChatContent,
  id: MessageID,
  edit: (segments: Segments) => Segments,
): Partial<ChatContent> {
  return {
    transcript: transcript.update(id, (message) => ({ ...message, content: edit(message.content) })),
    revision: transcript.get(id)?.isStreaming ? revision : revision + 1,
  };
}

export function editBlock(content: ChatContent, event: BlockEvent): Partial<ChatContent> {
  let isRevised = event.type === 'blockReplaced';
  const change = editSegments(content, event.messageID, (segments) => {
    const ordered = event.type === 'textDelta' ? withTextLast(segments, event.index) : segments;
    isRevised ||= ordered !== segments;
    return applyToSegments(ordered, event);
  });
  return isRevised ? { ...change, revision: content.revision + 1 } : change;
}

/** A model may think before it goes on with a text that was cut short. The text stays whole, after the thinking. */
function withTextLast(segments: Segments, index: number): Segments {
  const position = segments.findLastIndex(({ type }) => type !== 'thinking');
  const text = segments[position];
  if (position === segments.length - 1 || text?.type !== 'text' || text.index !== index) return segments;
  return [...segments.toSpliced(position, 1), text];
}

export function abandonBlocks(
  content: ChatContent,
  { messageID, fromIndex }: EventOf<'blocksAbandoned'>,
): Partial<ChatContent> {
  let { toolCalls } = content;
  for (const segment of content.transcript.get(messageID)?.content ?? []) {
    if (segment.type === 'toolCall' && segment.index >= fromIndex)
      toolCalls = toolCalls.remove(segment.toolCallID);
  }
  const kept = editSegments(content, messageID, (segments) =>
    segments.filter(({ index }) => index < fromIndex),
  );
  return { ...kept, toolCalls, revision: content.revision + 1 };
}

function applyToSegments(segments: Segments, event: BlockEvent): Segments {
  const { index } = event;
  if (event.type === 'citation') return [...segments, { type: 'citation', index, citation: event.citation }];
  if (event.type === 'thinkingStarted') {
    return [
      ...segments,
      { type: 'thinking', index, thinking: { text: '', startedAt: event.at, durationMs: null } },
    ];
  }

  const position = segments.findLastIndex(
    (segment) => segment.index === index && segment.type !== 'citation',
  );
  const segment = segments[position];
  if (event.type === 'thinkingEnded')
    return segment ? segments.with(position, endThinking(segment, event.at, event.durationMs)) : segments;

  const newText = (text: string): string => (event.type === 'blockReplaced' ? event.text : text + event.text);
  if (segment?.type === 'text') return segments.with(position, { ...segment, text: newText(segment.text) });
  if (segment?.type === 'thinking') {
    return segments.with(position, {
      ...segment,
      thinking: { ...segment.thinking, text: newText(segment.thinking.text) },
    });
  }
  return event.type === 'thinkingDelta' ? segments : [...segments, { type: 'text', index, text: event.text }];
}
