import {
  AgentKind,
  type AgentStreamEvent,
  type ContentSegment,
  type MessageID,
  SessionID,
  type ToolCall,
  type TurnEntry,
} from '../model/index.ts';
import type { ChatContent } from '../reducer/chat-content.ts';
import { type AgentChatState, initialState } from '../reducer/state.ts';
import { TestStore } from './test-store.ts';

export const emptyChat = (): AgentChatState =>
  initialState(SessionID.parse('chat'), AgentKind.parse('agent'));

export function stateAfter(events: Iterable<AgentStreamEvent>, from = emptyChat()): AgentChatState {
  const store = new TestStore(from);
  for (const event of events) store.send({ type: '_streamEvent', event });
  return store.state;
}

/** The transcript as short lines that a test can spell out. */
export function describeChat(content: ChatContent): string[] {
  return [...content.turns].flatMap(({ entries }) =>
    entries.toArray().flatMap((entry) => describeEntry(content, entry)),
  );
}

function describeEntry(content: ChatContent, entry: TurnEntry): string[] {
  switch (entry.type) {
    case 'message':
      return describeMessage(content, entry.messageID);
    case 'compaction':
      return [`compacted: ${entry.boundary.trigger}`];
    case 'notice':
      return [`notice: ${entry.notice.text}`];
    case 'end':
      return [`-- ${entry.result.outcome}${entry.result.error ? ` (${entry.result.error.kind})` : ''}`];
  }
}

function describeMessage(content: ChatContent, id: MessageID): string[] {
  const message = content.transcript.get(id);
  return message?.content.flatMap((segment) => describeSegment(content, segment, message.role)) ?? [];
}

function describeSegment(content: ChatContent, segment: ContentSegment, role: string): string[] {
  switch (segment.type) {
    case 'text':
      return [`${role}: ${segment.text}`];
    case 'thinking':
      return [`thinking: ${segment.thinking.text}`];
    case 'citation':
      return [`citation: ${segment.citation.title}`];
    case 'attachment':
      return [`attachment: ${segment.name}`];
    case 'toolCall': {
      const call = content.toolCalls.get(segment.toolCallID);
      const children = call?.childMessageIDs.flatMap((id) => describeMessage(content, id)) ?? [];
      return [
        call ? `${call.name}: ${outcomeOf(call)}` : 'missing tool call',
        ...children.map((line) => `  ${line}`),
      ];
    }
  }
}

const outcomeOf = ({ status }: ToolCall): string =>
  status.type === 'failed' ? status.reason.kind : status.type;
