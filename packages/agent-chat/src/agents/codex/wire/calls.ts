// What Parley asks of Codex, and the parts of each answer that it reads.

import { z } from 'zod';
import { optional } from '../../common/lenient.ts';
import { AnyItem, CodexTurn } from './items.ts';

const call = <Params extends z.ZodRawShape, Result extends z.ZodRawShape>(
  params: Params,
  result: Result,
) => ({ params: z.object(params), result: z.object(result) });

const thread = { threadId: z.string() };
const approvals = {
  approvalPolicy: z.enum(['untrusted', 'on-request']),
  approvalsReviewer: z.literal('user'),
};
const opening = {
  ...approvals,
  cwd: z.string(),
  sandbox: z.literal('workspace-write'),
  model: z.string().nullable(),
};
const reopening = { ...opening, ...thread, excludeTurns: z.boolean() };

const WorkspaceWrite = z.looseObject({
  type: z.literal('workspaceWrite'),
  writableRoots: z.array(z.string()),
});
const opened = {
  thread: z.object({ id: z.string() }),
  model: z.string(),
  reasoningEffort: optional(z.string()),
  sandbox: optional(WorkspaceWrite),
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
  'account/read': call(
    {},
    { account: optional(z.object({ type: z.string() })), requiresOpenaiAuth: z.boolean() },
  ),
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
  'thread/start': call(opening, opened),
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
      ...approvals,
      input,
      model: z.string(),
      effort: z.string().nullable(),
      sandboxPolicy: WorkspaceWrite.or(z.object({ type: z.literal('readOnly') })),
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
