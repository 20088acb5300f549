import type { AgentInput, SlashCommand } from '../../model/index.ts';
import { isSentence, parseCommand } from '../../tools/slash-command.ts';
import { IMAGE_TYPES, partsForAgent } from '../common/attachments.ts';
import { PROFILE } from './profile.ts';

const PDF = 'application/pdf';

function toBlock(part: AgentInput): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const source = { type: 'base64', media_type: part.mimeType, data: part.data };
  return { type: part.mimeType === PDF ? 'document' : 'image', source };
}

/** The CLI would take a sentence such as "/clear the cache" for a command, unless a space comes first. */
export function escapeSentence(
  input: readonly AgentInput[],
  commands: readonly SlashCommand[],
): readonly AgentInput[] {
  const last = input.at(-1);
  // Paths and the names of MCP prompts need no help.
  if (last?.type !== 'text' || !/^\/[a-z-]+\s/.test(last.text)) return input;
  const typed = parseCommand(last.text);
  return typed && isSentence(typed, commands)
    ? [...input.slice(0, -1), { ...last, text: ` ${last.text}` }]
    : input;
}

export function promptLine(uuid: string, input: readonly AgentInput[]): object {
  const parts = partsForAgent(input, PROFILE.name, [...IMAGE_TYPES, PDF]);
  const [first] = parts;
  const content = parts.length === 1 && first?.type === 'text' ? first.text : parts.map(toBlock);
  return { type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } };
}
