// The parts of ACP that Parley reads. The SDK would drop an update that it does not know, so updates do not go through it.

import { z } from 'zod';
import type { PlanEntry } from '../../model/index.ts';
import { textOfBlock } from '../common/content-blocks.ts';
import { optional, ParsedJSON } from '../common/lenient.ts';

const ToolContent = z.object({
  type: z.string(),
  content: ParsedJSON.optional(),
  path: optional(z.string()),
  oldText: optional(z.string()),
  newText: optional(z.string()),
});

export const CallFields = z.object({
  toolCallId: z.string(),
  title: optional(z.string()),
  kind: optional(z.string()),
  status: optional(z.string()),
  content: optional(z.array(ToolContent)),
  locations: optional(z.array(z.object({ path: z.string() }))),
  rawInput: ParsedJSON.optional(),
  rawOutput: ParsedJSON.optional(),
});
export type CallFields = z.infer<typeof CallFields>;

const Choice = z.object({ value: z.string(), name: z.string() });
const Select = z.object({
  id: z.string(),
  category: optional(z.string()),
  currentValue: z.string(),
  options: z
    .array(Choice.or(z.object({ options: z.array(Choice) })))
    .transform((all) => all.flatMap((each) => ('options' in each ? each.options : each))),
});
export type Select = z.infer<typeof Select>;
const Selects = z
  .array(Select.nullable().catch(null))
  .transform((all) => all.filter((each) => each !== null));

/** An answer that may tell of a session's options. `models` is from before config options. */
export const SessionState = z
  .object({
    sessionId: optional(z.string()),
    configOptions: optional(Selects),
    modes: optional(
      z.object({
        currentModeId: z.string(),
        availableModes: z.array(z.object({ id: z.string(), name: z.string() })),
      }),
    ),
    models: optional(
      z.object({
        currentModelId: z.string(),
        availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
      }),
    ),
  })
  .catch({});
export type SessionState = z.infer<typeof SessionState>;

const update = <const Kinds extends readonly string[], Shape extends z.ZodRawShape>(
  kinds: Kinds,
  shape: Shape,
) => z.object({ sessionUpdate: z.literal(kinds), ...shape });

export const PlanItems = z.array(z.object({ content: z.string(), status: z.string() })).transform((items) =>
  items.map(({ content, status }, index): PlanEntry => ({
    id: String(index),
    text: content,
    status: status === 'in_progress' ? 'inProgress' : status === 'pending' ? status : 'completed',
  })),
);

export const Update = z.discriminatedUnion('sessionUpdate', [
  update(['user_message_chunk', 'agent_message_chunk', 'agent_thought_chunk'], {
    content: ParsedJSON.transform(textOfBlock),
    messageId: optional(z.string()),
  }),
  update(['tool_call', 'tool_call_update'], CallFields.shape),
  update(['plan'], { entries: PlanItems }),
  update(['available_commands_update'], {
    availableCommands: z.array(
      z.object({
        name: z.string(),
        description: z.string().catch(''),
        input: optional(z.object({ hint: z.string() })),
      }),
    ),
  }),
  update(['current_mode_update'], { currentModeId: z.string() }),
  update(['config_option_update'], { configOptions: Selects }),
  update(['usage_update'], {
    used: z.number(),
    size: z.number(),
    cost: optional(z.object({ amount: z.number(), currency: z.string() })),
  }),
  update(['session_info_update'], {}),
]);
export type Update = z.infer<typeof Update>;

export const AcpMessage = z.object({
  id: z.string().or(z.number()).nullish(),
  method: z.string().optional(),
  params: optional(z.object({ sessionId: optional(z.string()), update: z.unknown().optional() })),
});

const count = z.number().catch(0);
export const PromptResult = z.object({
  stopReason: z.string().catch('end_turn'),
  usage: optional(
    z.object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      cachedReadTokens: count,
      cachedWriteTokens: count,
    }),
  ),
});
