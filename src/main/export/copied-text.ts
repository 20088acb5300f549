import { type ChatContent, inputText, type MessageID, type ToolCall } from '@parley/agent-chat';
import type { ChatSummary } from '../../preload/contract.ts';
import type { ChatReader } from '../journal/reader.ts';
import { bySpeaker } from './markdown.ts';

/** A whole chat for the clipboard: every prompt and reply exactly as written, and a line for each tool call. */
export const copiedTextOf = (summary: ChatSummary, chat: ChatReader): string =>
  [...bySpeaker(summary, chat, (id, content) => messageBlocks(id, content, chat))].join('').trim();

const callLine = (call: ToolCall): string => `> **${call.name}** ${inputText(call).split('\n', 1)[0]}`.trim();

function messageBlocks(id: MessageID, { transcript, toolCalls }: ChatContent, chat: ChatReader): string[] {
  const { role, content = [] } = transcript.get(id) ?? {};
  const blocks: string[] = [];
  const sources = new Set<string>();
  let prose = '';
  for (const segment of content) {
    if (segment.type === 'attachment') blocks.push(`Attached: ${segment.name}`);
    else if (segment.type === 'text' && role === 'user') blocks.push(chat.wholePart(segment).text);
    // Citations cut a reply into segments in mid-sentence.
    else if (segment.type === 'text') prose += segment.text;
    else if (segment.type === 'citation')
      sources.add(`Source: ${segment.citation.title} ${segment.citation.url ?? ''}`.trim());
    else {
      const call = segment.type === 'toolCall' ? toolCalls.get(segment.toolCallID) : undefined;
      blocks.push(prose, call ? callLine(call) : '');
      prose = '';
    }
  }
  return [...blocks, prose, ...sources].map((block) => block.trimEnd()).filter(Boolean);
}
