// The parts of the Messages API that the CLI passes through.
import { z } from 'zod';
import { optional, otherThan, ParsedJSON } from '../../common/lenient.ts';

export const Usage = z.object({
  input_tokens: optional(z.number()),
  output_tokens: optional(z.number()),
  cache_read_input_tokens: optional(z.number()),
  cache_creation_input_tokens: optional(z.number()),
});
export type Usage = z.infer<typeof Usage>;

export const Citation = z.object({
  title: optional(z.string()),
  document_title: optional(z.string()),
  url: optional(z.string()),
  cited_text: optional(z.string()),
});
export type Citation = z.infer<typeof Citation>;

export const ReplyBlock = z.union([
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string(), citations: optional(z.array(Citation)) }),
    z.object({ type: z.literal('thinking'), thinking: z.string().default('') }),
    z.object({ type: z.literal('redacted_thinking') }),
    z.object({
      type: z.literal('tool_use'),
      id: z.string(),
      name: z.string(),
      input: ParsedJSON.default({}),
    }),
  ]),
  otherThan('text', 'thinking', 'tool_use'),
]);
export type ReplyBlock = z.infer<typeof ReplyBlock>;

export const ReplyMessage = z.object({
  id: z.string(),
  model: optional(z.string()),
  content: z.array(ReplyBlock),
  stop_reason: optional(z.string()),
  usage: optional(Usage),
});

const ResultPart = z.object({
  text: optional(z.string()),
  source: optional(z.object({ data: z.string(), media_type: z.string() })),
});

export const ToolResultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: optional(z.boolean()),
  content: z.union([z.string(), z.array(ResultPart)]).default(''),
});
export type ToolResultBlock = z.infer<typeof ToolResultBlock>;

export const UserBlock = z.union([
  ToolResultBlock,
  z.object({ type: z.literal('text'), text: z.string() }),
  otherThan('tool_result'),
]);

const Delta = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text_delta'), text: z.string() }),
  z.object({ type: z.literal('thinking_delta'), thinking: z.string() }),
  z.object({ type: z.literal('input_json_delta'), partial_json: z.string() }),
  z.object({ type: z.literal('signature_delta') }),
  z.object({ type: z.literal('citations_delta') }),
]);
export type Delta = z.infer<typeof Delta>;

export const StreamEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message_start'),
    message: z.object({ id: z.string(), model: optional(z.string()), usage: optional(Usage) }),
  }),
  z.object({ type: z.literal('content_block_start'), index: z.number(), content_block: ReplyBlock }),
  z.object({ type: z.literal('content_block_delta'), index: z.number(), delta: Delta }),
  z.object({ type: z.literal('content_block_stop'), index: z.number() }),
  z.object({
    type: z.literal('message_delta'),
    delta: z.object({ stop_reason: optional(z.string()) }),
    usage: optional(Usage),
  }),
  z.object({ type: z.literal('message_stop') }),
  z.object({ type: z.literal('ping') }),
]);
