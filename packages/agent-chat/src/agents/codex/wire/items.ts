// The parts of a thread that Parley reads. `npm run test:agents` checks them against Codex's own schema.

import { z } from 'zod';
import type { JSONValue } from '../../../model/index.ts';
import { optional, ParsedJSON } from '../../common/lenient.ts';

const item = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id: z.string(), ...shape });

const CommandAction = z.object({ type: z.string(), path: optional(z.string()), query: optional(z.string()) });

const Item = z.discriminatedUnion('type', [
  item('userMessage', {
    clientId: optional(z.string()),
    content: z.array(z.object({ type: z.string(), text: optional(z.string()) })),
  }),
  item('agentMessage', {
    text: z.string(),
    questions: optional(z.array(z.object({ title: z.string(), options: optional(z.array(z.string())) }))),
  }),
  item('plan', { text: z.string() }),
  item('reasoning', { summary: z.array(z.string()).catch([]), content: z.array(z.string()).catch([]) }),
  item('commandExecution', {
    command: z.string(),
    status: z.string(),
    commandActions: z.array(CommandAction).catch([]),
    aggregatedOutput: optional(z.string()),
    exitCode: optional(z.number()),
  }),
  item('fileChange', {
    status: z.string(),
    changes: z.array(
      z.object({
        path: z.string(),
        diff: z.string(),
        kind: z.object({ type: z.string(), move_path: optional(z.string()) }),
      }),
    ),
  }),
  item('mcpToolCall', {
    server: z.string(),
    tool: z.string(),
    status: z.string(),
    arguments: ParsedJSON,
    result: optional(z.object({ content: z.array(ParsedJSON) })),
    error: optional(z.object({ message: z.string() })),
  }),
  item('collabAgentToolCall', {
    tool: z.string(),
    status: z.string(),
    prompt: optional(z.string()),
    receiverThreadIds: z.array(z.string()),
    agentsStates: ParsedJSON,
  }),
  item('webSearch', { query: z.string() }),
  item('imageView', { path: z.string() }),
  item('subAgentActivity', { kind: z.string(), agentThreadId: z.string(), agentPath: z.string() }),
  item('imageGeneration', {
    status: z.string(),
    revisedPrompt: optional(z.string()),
    savedPath: optional(z.string()),
  }),
  item('sleep', { durationMs: z.number() }),
  item('contextCompaction', {}),
  // A review's findings also come as a message, and a hook's prompt is for the model.
  item('enteredReviewMode', {}),
  item('exitedReviewMode', {}),
  item('hookPrompt', {}),
]);
type Item = z.infer<typeof Item>;
export type ItemOf<Type> = Extract<Item, { type: Type }>;

/** Any other item is shown as a call of a tool by that name. */
const Other = z.looseObject({ type: z.string(), id: z.string() }).transform((fields) => ({
  type: 'other' as const,
  id: fields.id,
  name: fields.type,
  fields: fields as JSONValue,
}));
export const AnyItem = Item.or(Other);
export type AnyItem = z.infer<typeof AnyItem>;

export const TurnError = z.object({
  message: z.string(),
  codexErrorInfo: ParsedJSON.optional(),
  additionalDetails: optional(z.string()),
});
export type TurnError = z.infer<typeof TurnError>;

export const CodexTurn = z.object({ id: z.string(), status: z.string(), error: optional(TurnError) });
export type CodexTurn = z.infer<typeof CodexTurn>;
