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

const McpNames = z.object({ server_name: z.string(), tool_name: z.string() });

export const CallFields = z.object({
  toolCallId: z.string(),
  title: optional(z.string()),
  name: optional(z.string()),
  kind: optional(z.string()),
  status: optional(z.string()),
  content: optional(z.array(ToolContent)),
  locations: optional(z.array(z.object({ path: z.string() }))),
  rawInput: ParsedJSON.optional(),
  rawOutput: ParsedJSON.optional(),
  _meta: optional(z.record(z.string(), optional(z.object({ mcp: McpNames })))),
});
/** ACP does not say which calls are to MCP tools, so `mcp` is set by an agent's quirks. */
export type CallFields = z.infer<typeof CallFields> & { mcp?: { server: string; tool: string } | undefined };

const offered = optional(z.object({}));
export const Capabilities = z
  .object({
    loadSession: optional(z.boolean()),
    promptCapabilities: optional(
      z.object({ image: optional(z.boolean()), embeddedContext: optional(z.boolean()) }),
    ),
    sessionCapabilities: optional(z.object({ resume: offered, fork: offered, list: offered })),
    auth: optional(z.object({ status: offered })),
  })
  .catch({});
export type Capabilities = z.infer<typeof Capabilities>;

export const AuthMethods = z
  .array(
    z.object({
      id: z.string(),
      name: z.string(),
      description: optional(z.string()),
      type: optional(z.string()),
      args: optional(z.array(z.string())),
      env: optional(z.record(z.string(), z.string())),
    }),
  )
  .catch([]);

/** The label of the account in use, if the agent's status names one. */
export const ActiveAccount = z
  .object({ accounts: z.array(z.object({ label: z.string(), active: optional(z.boolean()) })) })
  .transform(
    ({ accounts }) => (accounts.length === 1 ? accounts[0] : accounts.find(({ active }) => active))?.label,
  )
  .catch(undefined);

export const SessionList = z.object({
  sessions: z.array(z.object({ sessionId: z.string() })),
  nextCursor: optional(z.string()),
});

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

export const WireUpdate = z.discriminatedUnion('sessionUpdate', [
  update(['user_message_chunk', 'agent_message_chunk', 'agent_thought_chunk'], {
    content: ParsedJSON,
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
  update(['notice'], { severity: z.string(), title: z.string(), description: optional(z.string()) }),
  update(['compaction_update'], {
    compactionId: z.string(),
    status: z.string(),
    error: optional(z.string()),
  }),
]);

const TextBlock = z.object({ type: z.literal('text') });

export const Update = WireUpdate.transform((given) => {
  switch (given.sessionUpdate) {
    case 'user_message_chunk':
    case 'agent_message_chunk':
    case 'agent_thought_chunk':
      return {
        ...given,
        content: textOfBlock(given.content),
        isText: TextBlock.safeParse(given.content).success,
      };
    default:
      return given;
  }
});

/** ACP has no such update, so an agent's quirks make it. */
export interface Retry {
  readonly sessionUpdate: 'retry';
  readonly attempt: number;
  readonly maxAttempts: number | null;
  readonly delayMs: number | null;
  readonly cause: string;
}
export type Update = z.infer<typeof Update> | Retry;

export const AcpMessage = z.object({
  id: z.string().or(z.number()).nullish(),
  method: z.string().optional(),
  params: optional(
    z.looseObject({
      sessionId: optional(z.string()),
      update: optional(z.looseObject({ sessionUpdate: z.string() })),
    }),
  ),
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
