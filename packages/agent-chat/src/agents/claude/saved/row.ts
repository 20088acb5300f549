// One line of a saved transcript. Only the fields that Parley reads are named.

import { z } from 'zod';
import { ReplyMessage } from '../wire/api.ts';
import { optional } from '../../common/lenient.ts';
import { PromptContent } from './user-words.ts';

const linked = {
  uuid: z.string(),
  parentUuid: z.string().nullish(),
  isSidechain: optional(z.boolean()),
  timestamp: optional(z.string()),
  cwd: optional(z.string()),
  entrypoint: optional(z.string()),
};

const origin = optional(z.object({ kind: z.string() }));

export const Row = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    ...linked,
    message: ReplyMessage,
    error: optional(z.string()),
    apiError: optional(z.string()),
    apiErrorParams: optional(z.object({ media: z.string() })),
    isApiErrorMessage: optional(z.boolean()),
    thinkingDurationMs: optional(z.number()),
  }),
  z.object({
    type: z.literal('user'),
    ...linked,
    message: z.object({ content: PromptContent }),
    origin,
    isMeta: optional(z.boolean()),
    isCompactSummary: optional(z.boolean()),
    toolUseResult: z.unknown().optional(),
    toolDenialKind: optional(z.string()),
    toolCallEnded: optional(z.string()),
  }),
  z.object({
    type: z.literal('system'),
    ...linked,
    subtype: optional(z.string()),
    content: optional(z.string()),
    logicalParentUuid: optional(z.string()),
    compactMetadata: optional(
      z.object({
        trigger: z.enum(['manual', 'auto']).catch('auto'),
        preTokens: optional(z.number()),
        postTokens: optional(z.number()),
      }),
    ),
  }),
  z.object({
    type: z.literal('attachment'),
    ...linked,
    attachment: optional(z.object({ type: z.literal('queued_command'), prompt: PromptContent, origin })),
  }),
  z.object({
    type: z.literal('queue-operation'),
    operation: z.string(),
    timestamp: optional(z.string()),
    content: optional(PromptContent),
  }),
  z.object({ type: z.literal('summary'), summary: z.string(), leafUuid: z.string() }),
  z.object({ type: z.literal('custom-title'), customTitle: z.string() }),
  z.object({ type: z.literal('ai-title'), aiTitle: z.string() }),
]);
export type Row = z.infer<typeof Row>;
export type LinkedRow = Extract<Row, { uuid: string }>;
export type RowOf<Type> = Extract<Row, { type: Type }>;

/** The CLI keeps many rows for itself. They matter only as links in the chain. */
export const InternalRow = z.object({
  type: z.string().refine((type) => type !== 'user' && type !== 'assistant'),
  ...linked,
  uuid: optional(z.string()),
});
