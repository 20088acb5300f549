// What Codex sends unasked, by method.

import { z } from 'zod';
import { optional, ParsedJSON } from '../../common/lenient.ts';
import { AnyItem, CodexTurn, TurnError } from './items.ts';

const message = <Method extends string, Shape extends z.ZodRawShape>(method: Method, shape: Shape) =>
  z.object({ method: z.literal(method), params: z.object(shape) });

const thread = { threadId: z.string() };
const ofItem = { ...thread, itemId: z.string() };
const delta = { ...ofItem, delta: z.string() };
const LimitWindow = z.object({
  usedPercent: z.number(),
  windowDurationMins: optional(z.number()),
  resetsAt: optional(z.number()),
});
export const LimitBucket = z.object({
  limitId: optional(z.string()),
  limitName: optional(z.string()),
  credits: optional(z.object({ hasCredits: z.boolean(), unlimited: z.boolean() })),
  spendControlReached: optional(z.boolean()),
  primary: optional(LimitWindow),
  secondary: optional(LimitWindow),
  rateLimitReachedType: optional(z.string()),
});
const Tokens = z.object({
  totalTokens: z.number(),
  inputTokens: z.number(),
  cachedInputTokens: z.number().catch(0),
  cacheWriteInputTokens: z.number().catch(0),
  outputTokens: z.number(),
});

export const RequestID = z.string().or(z.number());

export const Notification = z.discriminatedUnion('method', [
  message('item/agentMessage/delta', delta),
  message('item/plan/delta', delta),
  message('item/reasoning/summaryTextDelta', delta),
  message('item/reasoning/textDelta', delta),
  message('item/reasoning/summaryPartAdded', ofItem),
  message('item/commandExecution/outputDelta', delta),
  message('item/mcpToolCall/progress', { ...ofItem, message: z.string() }),
  message('rawResponseItem/completed', { ...thread, item: ParsedJSON }),
  message('thread/closed', thread),
  message('item/started', { ...thread, item: AnyItem }),
  message('item/completed', { ...thread, item: AnyItem }),
  message('turn/started', { ...thread, turn: CodexTurn }),
  message('turn/completed', { ...thread, turn: CodexTurn }),
  message('turn/plan/updated', {
    ...thread,
    plan: z.array(z.object({ step: z.string(), status: z.enum(['pending', 'inProgress', 'completed']) })),
  }),
  message('thread/tokenUsage/updated', {
    ...thread,
    tokenUsage: z.object({ total: Tokens, last: Tokens, modelContextWindow: optional(z.number()) }),
  }),
  message('account/rateLimits/updated', {
    rateLimits: LimitBucket,
  }),
  message('serverRequest/resolved', { requestId: RequestID }),
  message('error', { ...thread, error: TurnError, willRetry: z.boolean() }),
  message('model/rerouted', { ...thread, fromModel: z.string(), toModel: z.string() }),
  message('mcpServer/startupStatus/updated', {
    name: z.string(),
    status: z.string(),
    error: optional(z.string()),
  }),
  message('hook/completed', {
    run: z.object({
      eventName: z.string(),
      status: z.string(),
      entries: z.array(z.object({ kind: z.string(), text: z.string() })),
    }),
  }),
  message('warning', { message: z.string() }),
  message('guardianWarning', { message: z.string() }),
  message('configWarning', {
    summary: z.string(),
    details: optional(z.string()),
    path: optional(z.string()),
  }),
]);
export type CodexNotification = z.infer<typeof Notification>;
export type ParamsOf<Method> = Extract<CodexNotification | ServerRequest, { method: Method }>['params'];

const reason = { ...ofItem, reason: optional(z.string()) };

export const ServerRequest = z.discriminatedUnion('method', [
  message('item/commandExecution/requestApproval', {
    ...reason,
    kind: optional(z.string()),
    command: optional(z.string()),
    cwd: optional(z.string()),
    networkApprovalContext: optional(z.object({ host: z.string() })),
    additionalPermissions: ParsedJSON.optional(),
  }),
  message('item/fileChange/requestApproval', { ...reason, grantRoot: optional(z.string()) }),
  message('item/permissions/requestApproval', { ...reason, permissions: ParsedJSON }),
  message('item/tool/requestUserInput', {
    ...ofItem,
    questions: z.array(
      z.object({
        id: z.string(),
        question: z.string(),
        isSecret: optional(z.boolean()),
        options: optional(z.array(z.object({ label: z.string(), description: z.string() }))),
      }),
    ),
  }),
  message('mcpServer/elicitation/request', {
    ...thread,
    serverName: z.string(),
    _meta: ParsedJSON.optional(),
    message: optional(z.string()),
    requestedSchema: optional(z.object({ properties: z.record(z.string(), ParsedJSON) })),
  }),
]);
export type ServerRequest = z.infer<typeof ServerRequest>;
