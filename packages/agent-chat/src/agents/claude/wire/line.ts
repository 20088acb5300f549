// One line of the CLI's stdout. Only the fields that Parley reads are named.
import { z } from 'zod';
import { ReplyMessage, StreamEvent, Usage, UserBlock } from './api.ts';
import { IGNORED_TYPES } from './ignored.ts';
import { SystemLine } from './system-line.ts';
import { identified, optional, ParsedJSON } from '../../common/lenient.ts';

const line = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...identified, ...shape });

const count = z.number().catch(0);
const ModelUsage = z.object({
  costUSD: z.number(),
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
});

const parent = { parent_tool_use_id: z.string().nullish() };

export const Line = z.discriminatedUnion('type', [
  SystemLine,
  line('stream_event', {
    ...parent,
    event: StreamEvent,
    abandoned_blocks: z.object({ api_message_id: z.string(), from_block_index: z.number() }).nullish(),
  }),
  line('assistant', {
    ...parent,
    message: ReplyMessage,
    aborted: optional(z.boolean()),
    error: optional(z.string()),
    api_error: optional(z.string()),
    api_error_status: optional(z.number()),
    api_error_params: optional(z.object({ media: z.string() })),
    thinking_duration_ms: optional(z.number()),
    supersedes: optional(z.array(z.string())),
    local_command_outcome: optional(z.object({ kind: z.string() })),
  }),
  line('user', {
    ...parent,
    message: z.object({ content: z.union([z.string(), z.array(UserBlock)]) }),
    session_id: optional(z.string()),
    hook_feedback: optional(z.object({})),
    tool_use_result: z.unknown().optional(),
    tool_result_meta: optional(
      z.array(
        z.object({
          id: z.string(),
          call_ended: optional(z.string()),
          non_execution_kind: optional(z.string()),
        }),
      ),
    ),
  }),
  line('result', {
    is_error: z.boolean(),
    terminal_reason: optional(z.string()),
    startup_failure_reason: optional(z.string()),
    result: optional(z.string()),
    errors: optional(z.array(z.string())),
    origin: optional(z.object({})),
    usage: optional(Usage),
    total_cost_usd: optional(z.number()),
    model_usage_since_last_result: optional(z.record(z.string(), ModelUsage)),
  }),
  line('command_lifecycle', { command_uuid: z.string(), state: z.string() }),
  line('conversation_reset', {}),
  line('rate_limit_event', {
    rate_limit_info: z.object({
      status: z.enum(['allowed', 'allowed_warning', 'rejected']),
      rateLimitType: optional(z.string()),
      resetsAt: optional(z.number()),
      utilization: optional(z.number()),
      isUsingOverage: optional(z.boolean()),
      overageInUse: optional(z.boolean()),
    }),
  }),
  line('control_request', { request_id: z.string(), request: z.looseObject({ subtype: z.string() }) }),
  line('control_cancel_request', { request_id: z.string() }),
  line('control_response', {
    response: z.object({
      request_id: z.string(),
      response: ParsedJSON.optional(),
      error: optional(z.string()),
    }),
  }),
  line('tool_progress', {
    ...parent,
    subagent_retry: optional(z.object({ attempt: z.number(), max_retries: z.number() })),
  }),
  z.object({ type: z.literal(IGNORED_TYPES), ...identified }),
]);
export type Line = z.infer<typeof Line>;
export type LineOf<Type> = Extract<Line, { type: Type }>;
