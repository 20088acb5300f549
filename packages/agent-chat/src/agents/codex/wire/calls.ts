// What Parley asks of Codex, and the parts of each answer that it reads.

import { z } from 'zod';
import { optional } from '../../common/lenient.ts';
import { LimitBucket } from './incoming.ts';
import { AnyItem, CodexTurn } from './items.ts';
import { ApprovalPolicy, Config, SandboxPolicy } from './settings.ts';

const call = <Params extends z.ZodRawShape, Result extends z.ZodRawShape>(
  params: Params,
  result: Result,
) => ({ params: z.object(params), result: z.object(result) });

const thread = { threadId: z.string() };
const approvals = {
  approvalPolicy: ApprovalPolicy,
  approvalsReviewer: z.literal('user'),
  permissions: z.string().optional(),
};
const opening = {
  ...approvals,
  cwd: z.string(),
  sandbox: z.enum(['read-only', 'workspace-write']).optional(),
  model: z.string().nullable(),
  config: z.record(z.string(), z.unknown()),
};
const reopening = { ...opening, ...thread, excludeTurns: z.boolean() };
const turnPermissions = { ...approvals, sandboxPolicy: SandboxPolicy.optional() };

const opened = {
  thread: z.object({ id: z.string() }),
  model: z.string(),
  modelProvider: z.string(),
  reasoningEffort: optional(z.string()),
  sandbox: optional(SandboxPolicy),
};

const input = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('image'), url: z.string() }),
    z.object({ type: z.literal('skill'), name: z.string(), path: z.string() }),
  ]),
);

export const CALLS = {
  initialize: call(
    {
      clientInfo: z.object({ name: z.string(), version: z.string() }),
      capabilities: z.object({ experimentalApi: z.boolean() }),
    },
    {},
  ),
  'config/read': call(
    { cwd: z.string() },
    { config: Config, origins: z.record(z.string(), z.object({ name: z.object({ type: z.string() }) })) },
  ),
  'account/read': call(
    {},
    {
      account: optional(z.object({ type: z.string(), planType: optional(z.string()) })),
      requiresOpenaiAuth: z.boolean(),
    },
  ),
  'account/rateLimits/read': call({ excludeResetCreditDetails: z.boolean() }, { rateLimits: LimitBucket }),
  'model/list': call(
    {},
    {
      data: z.array(
        z.object({
          model: z.string(),
          displayName: z.string(),
          defaultReasoningEffort: z.string(),
          supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })),
        }),
      ),
    },
  ),
  'skills/list': call(
    { cwds: z.array(z.string()) },
    {
      data: z.array(
        z.object({
          skills: z.array(
            z.object({ name: z.string(), description: z.string(), path: z.string(), enabled: z.boolean() }),
          ),
        }),
      ),
    },
  ),
  'thread/start': call({ ...opening, experimentalRawEvents: z.boolean() }, opened),
  'thread/unsubscribe': call(thread, {}),
  'thread/settings/update': call({ ...z.object(turnPermissions).partial().shape, ...thread }, {}),
  'thread/resume': call(reopening, {
    ...opened,
    collaborationMode: optional(z.object({ mode: z.string() })),
  }),
  'thread/fork': call(
    { ...reopening, lastTurnId: z.string().nullish(), beforeTurnId: z.string().optional() },
    opened,
  ),
  'thread/turns/list': call(
    {
      ...thread,
      cursor: z.string().nullable(),
      sortDirection: z.literal('asc'),
      itemsView: z.literal('full'),
    },
    { data: z.array(CodexTurn.extend({ items: z.array(AnyItem) })), nextCursor: optional(z.string()) },
  ),
  'turn/start': call(
    {
      ...thread,
      ...turnPermissions,
      runtimeWorkspaceRoots: z.array(z.string()).optional(),
      input,
      model: z.string(),
      effort: z.string().nullable(),
      summary: z.string(),
      collaborationMode: z
        .object({
          mode: z.enum(['plan', 'default']),
          settings: z.object({ model: z.string(), reasoning_effort: z.string().nullable() }),
        })
        .nullable(),
    },
    { turn: CodexTurn },
  ),
  'turn/steer': call({ ...thread, input, expectedTurnId: z.string(), clientUserMessageId: z.string() }, {}),
  'turn/interrupt': call({ ...thread, turnId: z.string() }, {}),
  'thread/compact/start': call(thread, {}),
  'review/start': call(
    {
      ...thread,
      target: z
        .object({ type: z.literal('uncommittedChanges') })
        .or(z.object({ type: z.literal('custom'), instructions: z.string() })),
    },
    {},
  ),
  'thread/backgroundTerminals/list': call(thread, {
    data: z.array(z.object({ itemId: z.string(), processId: z.string() })),
  }),
  'thread/backgroundTerminals/terminate': call({ ...thread, processId: z.string() }, {}),
  'thread/backgroundTerminals/clean': call(thread, {}),
};

export type CallMethod = keyof typeof CALLS;
export type CallParams<Method extends CallMethod> = z.infer<(typeof CALLS)[Method]['params']>;
export type CallResult<Method extends CallMethod> = z.infer<(typeof CALLS)[Method]['result']>;
