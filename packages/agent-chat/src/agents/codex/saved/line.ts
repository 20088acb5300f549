// One line of a rollout. Only the fields that Parley reads are named.

import { z } from 'zod';
import { optional, ParsedJSON } from '../../common/lenient.ts';

const typed = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const Header = z.object({
  id: z.string(),
  timestamp: optional(z.string()),
  cwd: optional(z.string()),
  originator: optional(z.string()),
  /** A plain name for a thread that a user began, which reads as undefined. */
  source: optional(z.record(z.string(), z.unknown())),
  forked_from_id: optional(z.string()),
  history_mode: optional(z.string()),
  history_base: optional(z.object({ thread_id: z.string(), end_byte_offset: z.int().nonnegative() })),
});
export type Header = z.infer<typeof Header>;

/** The first versions kept a whole session as one object. */
export const WholeSession = z.object({ session: Header, items: z.array(z.unknown()) });

const AnyHeader = z.union([
  typed('session_meta', { payload: Header }).transform(({ payload }) => payload),
  WholeSession.transform(({ session }) => session),
  Header.extend({ id: z.guid(), timestamp: z.string(), type: z.undefined().optional() }),
]);

export const headerOf = (json: unknown): Header | undefined => AnyHeader.safeParse(json).data;

/** Before version 0.32 or so, a line is a response item with no envelope. */
export const Envelope = z.object({
  type: optional(z.string()),
  record_type: optional(z.string()),
  timestamp: optional(z.string()),
  payload: z.unknown().optional(),
});

export const Parts = z.array(
  z.object({
    text: optional(z.string()),
    image_url: optional(z.string()),
    path: optional(z.string()),
    type: optional(z.string()),
  }),
);
export type Parts = z.infer<typeof Parts>;
export const textOfParts = (parts: Parts, separator = ''): string =>
  parts.flatMap(({ text }) => text ?? []).join(separator);

const call = { call_id: z.string(), name: z.string(), namespace: optional(z.string()) };
const result = {
  call_id: z.string(),
  output: z.union([
    z.string(),
    Parts.transform((parts) => textOfParts(parts)),
    z.object({ content: z.string() }).transform(({ content }) => content),
  ]),
};

/** What the model was sent, and what it sent. */
export const ResponseItem = z.discriminatedUnion('type', [
  typed('message', { role: z.string(), content: Parts }),
  typed('reasoning', { summary: Parts.catch([]), content: Parts.catch([]) }),
  typed('function_call', { ...call, arguments: z.string() }),
  typed('custom_tool_call', { ...call, input: z.string() }),
  typed('local_shell_call', { call_id: z.string(), action: ParsedJSON }),
  typed('web_search_call', {
    action: optional(z.object({ query: optional(z.string()), url: optional(z.string()) })),
  }),
  typed('function_call_output', result),
  typed('custom_tool_call_output', result),
]);
export type ResponseItem = z.infer<typeof ResponseItem>;

export const FileChanges = z.record(
  z.string(),
  z.object({
    type: z.string(),
    unified_diff: optional(z.string()),
    content: optional(z.string()),
    move_path: optional(z.string()),
  }),
);

const count = z.number().catch(0);
const strings = z.array(z.string()).catch([]);
const turn = { turn_id: optional(z.string()) };

/** What Codex told its own UI. */
export const Event = z.discriminatedUnion('type', [
  typed('task_started', turn),
  typed('task_complete', { error: optional(z.object({ message: z.string() })) }),
  typed('turn_aborted', {}),
  typed('error', { message: z.string() }),
  typed('thread_rolled_back', { num_turns: z.int() }),
  typed('user_message', { message: z.string(), images: strings, local_images: strings }),
  typed('agent_message', { message: z.string() }),
  typed('agent_reasoning', { text: z.string() }),
  typed('patch_apply_end', { call_id: z.string(), success: z.boolean(), changes: FileChanges }),
  typed('item_completed', {
    item: z.looseObject({ type: z.string(), id: z.string() }),
    started_at_ms: optional(z.number()),
    completed_at_ms: optional(z.number()),
  }),
  typed('token_count', {
    info: z.object({
      total_token_usage: z.object({ total_tokens: count }),
      last_token_usage: z.object({
        input_tokens: count,
        cached_input_tokens: count,
        cache_write_input_tokens: count,
        output_tokens: count,
      }),
    }),
  }),
]);
export type Event = z.infer<typeof Event>;

export const TurnContext = z.object({ model: optional(z.string()), cwd: optional(z.string()) }).catch({});
export const ThreadName = z.object({ id: z.string(), thread_name: z.string() });
