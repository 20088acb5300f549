import type { MessageID, ToolCall, TurnEntry } from '@parley/agent-chat';
import {
  fenced,
  inputText,
  outputCutNote,
  outputOf,
  outputText,
  replayContent,
  withoutEscapes,
  type ChatContent,
} from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import type { ChatReader } from '../journal/reader.ts';
import { inertMarkdown, literal } from './inert-markdown.ts';
import { promptBlocks } from './prompt-blocks.ts';

const quoted = (text: string): string => text.replace(/^/gm, '> ').replace(/^> $/gm, '>');

/** A chat for people to read, a turn at a time. */
export function* markdownOf(summary: ChatSummary, chat: ChatReader): Generator<string> {
  yield `# ${literal(summary.title ?? 'New chat')}\n\n${literal(summary.folder)}\n`;
  yield* bySpeaker(summary, chat, (id, content) => messageBlocks(id, content, chat));
}

/** Each turn's messages and notices, under the name of who is speaking. */
export function* bySpeaker(
  { agentKind }: ChatSummary,
  chat: ChatReader,
  blocksOfMessage: (id: MessageID, content: ChatContent) => string[],
): Generator<string> {
  const agentName = agentOfKind(agentKind).profile.name;
  for (const turn of chat.turns()) {
    const content = replayContent([...chat.events(turn)]);
    let speaker = '';
    for (const entry of content.turns.at(0)?.entries ?? []) {
      const role = entry.type === 'message' && content.transcript.get(entry.messageID)?.role;
      const name = role ? (role === 'user' ? 'You' : agentName) : speaker;
      if (name !== speaker) yield `\n## ${(speaker = name)}\n`;
      yield (entry.type === 'message' ? blocksOfMessage(entry.messageID, content) : remarkBlocks(entry))
        .map((block) => `\n${block}\n`)
        .join('');
    }
  }
}

function remarkBlocks(entry: Exclude<TurnEntry, { type: 'message' }>): string[] {
  switch (entry.type) {
    case 'compaction':
      return ['_Conversation compacted._'];
    case 'notice':
      return [quoted(literal(entry.notice.text))];
    case 'end': {
      const { outcome, error } = entry.result;
      return outcome === 'completed'
        ? []
        : [`**${error ? 'Failed' : 'Stopped'}.** ${literal(error?.message ?? '')}`.trim()];
    }
  }
}

function messageBlocks(id: MessageID, content: ChatContent, chat: ChatReader): string[] {
  const message = content.transcript.get(id);
  return (message?.content ?? []).flatMap((segment) => {
    switch (segment.type) {
      case 'text':
        return message?.role === 'user' ? promptBlocks(segment) : inertMarkdown(segment.text);
      case 'thinking':
        return segment.thinking.text ? quoted(`**Thinking**\n\n${inertMarkdown(segment.thinking.text)}`) : [];
      case 'citation':
        return `Source: ${literal(segment.citation.title)} ${literal(segment.citation.url ?? '')}`.trim();
      case 'attachment':
        return promptBlocks(chat.wholePart(segment));
      case 'toolCall': {
        const call = content.toolCalls.get(segment.toolCallID);
        return call ? callBlocks(call, content, chat) : [];
      }
    }
  });
}

function callBlocks(call: ToolCall, content: ChatContent, chat: ChatReader): string[] {
  const [{ status }, input, output] = [call, inputText(call), outputOf(call)];
  const outcome =
    status.type === 'failed' ? ` (${status.reason.kind === 'error' ? 'failed' : status.reason.kind})` : '';
  const children = call.childMessageIDs.flatMap((id) => messageBlocks(id, content, chat));
  const diff = output?.hunks?.map(({ lines }) => lines.join('\n')).join('\n…\n');
  const text = output
    ? withoutEscapes((output.overflow && chat.wholeOutput(call.id)) ?? outputText(output))
    : '';
  return [
    `**${literal(call.name)}**${outcome}`,
    input && fenced(input, call.kind === 'execute' ? 'sh' : 'text'),
    children.length > 0 && quoted(children.join('\n\n')),
    diff && fenced(diff, 'diff'),
    text && (children.length === 0 || outcome) && fenced(text, 'text'),
    output && outputCutNote(output),
  ].filter((block) => typeof block === 'string' && block !== '') as string[];
}
