import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { AgentInput, AssistantError, SlashCommand, TokenUsage } from '../../model/index.ts';
import { findCommand, isSentence, parseCommand } from '../../tools/slash-command.ts';
import { IMAGE_TYPES } from '../common/attachments.ts';
import type { Quirks } from './quirks.ts';
import { type Capabilities, PromptResult } from './wire.ts';

export type Ending = 'completed' | 'stopped' | AssistantError;

const ENDINGS = new Map<string, Ending>([
  ['cancelled', 'stopped'],
  ['max_tokens', { kind: 'outputLimit', message: 'The model reached its limit of tokens.' }],
  ['max_turn_requests', { kind: 'other', message: 'The agent reached its limit of steps in one turn.' }],
  ['refusal', { kind: 'other', message: 'The model refused to go on.' }],
]);

export const attachmentTypesOf = ({ promptCapabilities: can }: Capabilities): string[] => [
  ...(can?.image ? IMAGE_TYPES : []),
  ...(can?.embeddedContext ? ['application/pdf'] : []),
];

export const ZERO_WIDTH_SPACE = '\u200b';

/**
 * Agents take any prompt that begins with a slash for a command, and may drop it if they know no such command.
 * They trim ordinary spaces first, so a sentence or a path gets an invisible one.
 */
export function escapeSentence(
  input: readonly AgentInput[],
  commands: readonly SlashCommand[],
): readonly AgentInput[] {
  const texts = input.filter((part) => part.type === 'text');
  const typed = parseCommand(texts.map(({ text }) => text).join('\n'));
  if (!typed) return input;
  const isPath = typed.name.includes('/') && !findCommand(commands, typed.name);
  // An agent need not list its commands, or may not have yet.
  if (!isPath && (commands.length === 0 || !isSentence(typed, commands))) return input;
  return input.map((part) => (part === texts[0] ? { ...part, text: ZERO_WIDTH_SPACE + part.text } : part));
}

export function toContentBlocks(
  input: readonly AgentInput[],
  { dropsImagesBesideResources }: Quirks,
): ContentBlock[] {
  const hasResource = input.some(
    (part) => part.type === 'attachment' && !IMAGE_TYPES.includes(part.mimeType),
  );
  const takesImages = !(dropsImagesBesideResources && hasResource);
  return input.map((part) => {
    // An agent may join the blocks with nothing between, and a path must not run into what follows it.
    if (part.type === 'text') return { type: 'text', text: part.card ? `\n${part.text}\n` : part.text };
    const { data, mimeType, name } = part;
    const uri = `attachment:${encodeURIComponent(name)}`;
    return takesImages && IMAGE_TYPES.includes(mimeType)
      ? { type: 'image', data, mimeType }
      : { type: 'resource', resource: { uri, blob: data, mimeType } };
  });
}

export function readPromptResult(answer: unknown): { ending: Ending; usage: TokenUsage | null } {
  const { stopReason, usage } = PromptResult.parse(answer);
  return {
    ending: ENDINGS.get(stopReason) ?? 'completed',
    usage: usage
      ? {
          inputTokens: usage.inputTokens,
          outputTokens: usage.outputTokens,
          cacheReadTokens: usage.cachedReadTokens,
          cacheWriteTokens: usage.cachedWriteTokens,
        }
      : null,
  };
}
