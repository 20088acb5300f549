import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { AgentInput, AssistantError, TokenUsage } from '../../model/index.ts';
import { IMAGE_TYPES } from '../common/attachments.ts';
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

export function toContentBlock(part: AgentInput): ContentBlock {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const { data, mimeType, name } = part;
  return IMAGE_TYPES.includes(mimeType)
    ? { type: 'image', data, mimeType }
    : { type: 'resource', resource: { uri: `attachment:${encodeURIComponent(name)}`, blob: data, mimeType } };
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
