import { z } from 'zod';
import type { ApprovalDecision, ApprovalRequest } from '../../model/index.ts';
import { optional, ParsedJSON } from '../common/lenient.ts';
import type { LiveThread } from './live-thread.ts';
import type { Permissions, RequestKind } from './permissions.ts';
import { requestsOf, scriptOf } from './tools.ts';
import type { ParamsOf, ServerRequest } from './wire/incoming.ts';

export interface Situation {
  readonly folder: string;
  readonly extraFolders: readonly string[];
  readonly isPlan: boolean;
  /** An accepted command stays in the sandbox, unless the model asked for more. */
  readonly isConfined: boolean;
  readonly opensNetwork: boolean;
  readonly permissions: Permissions;
}

interface Asking extends Omit<ApprovalRequest, 'id' | 'toolCallID'> {
  /** The item that it concerns. */
  readonly itemID?: string | undefined;
  /** Why it is denied without asking, if it is. */
  readonly refusal?: string | null;
  /** The questions whose answers must not be stored. */
  readonly secrets?: readonly string[];
  resultOf(this: void, decision: ApprovalDecision): object;
}

const DECISIONS = { allow: 'accept', answer: 'accept', allowAlways: 'acceptForSession', deny: 'decline' };
const decisionResult = ({ type }: ApprovalDecision): object => ({ decision: DECISIONS[type] });
const PLAIN = { detail: { type: 'generic' }, reason: null, alwaysScope: null } as const;
const RULE_REASON = /^`[^]*` requires approval/;
const ToolApproval = z.object({
  codex_approval_kind: z.literal('mcp_tool_call'),
  tool_name: optional(z.string()),
  tool_description: optional(z.string()),
  tool_params: ParsedJSON.optional(),
});

const sentences = (...parts: unknown[]): string | null =>
  parts.filter((part) => part && typeof part === 'string').join(' ') || null;

function refusalOf({ isPlan, permissions }: Situation, kinds: Partial<Record<RequestKind, boolean>>) {
  if (isPlan) return 'Denied a request, since the mode is Plan only.';
  return Object.entries(kinds).some(([kind, applies]) => applies && permissions.refuses(kind as RequestKind))
    ? 'Denied a request that your approval_policy for Codex does not allow.'
    : null;
}

function commandAsking(
  params: ParamsOf<'item/commandExecution/requestApproval'>,
  { rawCalls }: LiveThread,
  situation: Situation,
): Asking {
  const { itemId, kind, command, cwd, reason, networkApprovalContext, additionalPermissions } = params;
  const host = networkApprovalContext?.host;
  const isByRule = RULE_REASON.test(reason ?? '');
  // No field says so. A reason that is no rule's is the model's justification for leaving.
  const asksToLeave = rawCalls.hasAskedToLeaveSandbox || (Boolean(reason) && !isByRule);
  const leavesSandbox = !host && !additionalPermissions && (asksToLeave || !situation.isConfined);
  const isOffline =
    situation.isConfined && !situation.opensNetwork && situation.permissions.sandbox.networkAccess !== true;
  return {
    itemID: itemId,
    toolName: command ? 'Shell' : 'the network',
    input: command ? { command } : { host: host ?? null },
    detail: command ? { type: 'command', command: scriptOf(command), leavesSandbox } : PLAIN.detail,
    reason: sentences(
      reason,
      kind === 'writeStdin' && 'It is typed into a command that is already running.',
      cwd && cwd !== situation.folder && `It runs in ${cwd}.`,
      host && `It reaches ${host}.`,
      additionalPermissions && `It gets this access: ${JSON.stringify(additionalPermissions)}`,
      !leavesSandbox &&
        !host &&
        !rawCalls.areReported &&
        'It may run outside the sandbox: Codex does not say in a resumed chat.',
      situation.opensNetwork && !leavesSandbox && 'It can use the network.',
      leavesSandbox &&
        isOffline &&
        'It cannot reach the network in this mode. For that, choose “Work in the sandbox”.',
    ),
    // The rule that Codex proposes instead is a prefix of the command, and is kept for all projects.
    alwaysScope: host ? `${host} in this chat` : 'this very command in this chat',
    refusal: refusalOf(situation, { sandbox_approval: asksToLeave, rules: isByRule }),
    resultOf: decisionResult,
  };
}

function patchAsking(
  { itemId, reason, grantRoot }: ParamsOf<'item/fileChange/requestApproval'>,
  { items }: LiveThread,
  situation: Situation,
): Asking | null {
  const patch = items.itemOf(itemId);
  if (patch?.type !== 'fileChange') return null;
  const [first, ...others] = requestsOf(patch);
  if (!first) return null;
  const isOutside = patch.changes
    .flatMap(({ path, kind }) => [path, kind.move_path ?? path])
    .some((path) => !situation.permissions.canWrite(path, situation.extraFolders));
  return {
    itemID: itemId,
    toolName: first.name,
    input: first.input,
    detail: first.detail,
    moreDetails: others.map(({ detail }) => detail),
    reason: sentences(
      reason,
      isOutside && 'It writes outside the sandbox.',
      grantRoot && `It gets to write in ${grantRoot}.`,
    ),
    alwaysScope: grantRoot
      ? null
      : `edits to ${others.length > 0 ? 'these files' : 'this file'} in this chat`,
    refusal: refusalOf(situation, { sandbox_approval: isOutside }),
    resultOf: decisionResult,
  };
}

function mcpAsking(
  {
    serverName: server,
    message = '',
    requestedSchema,
    _meta: meta,
  }: ParamsOf<'mcpServer/elicitation/request'>,
  { items }: LiveThread,
  situation: Situation,
): Asking | null {
  // With no fields to fill in, it asks only for leave, which is how Codex asks about a server's tools.
  if (!requestedSchema || Object.keys(requestedSchema.properties).length > 0) return null;
  const {
    tool_name: tool,
    tool_description,
    tool_params: input = {},
  } = ToolApproval.safeParse(meta).data ?? {};
  return {
    ...PLAIN,
    ...(tool
      ? {
          itemID: items.findMCPCall(server, tool, input),
          toolName: tool,
          input,
          detail: { type: 'mcp', server, tool },
          ...(tool_description && { description: tool_description }),
        }
      : { toolName: `the MCP server ${server}`, input: { request: message } }),
    refusal: refusalOf(situation, { mcp_elicitations: true }),
    resultOf: ({ type }) =>
      type === 'deny' ? { action: 'decline', content: null } : { action: 'accept', content: {} },
  };
}

function questionsAsking({ questions }: ParamsOf<'item/tool/requestUserInput'>): Asking {
  return {
    ...PLAIN,
    toolName: 'Questions',
    input: {},
    detail: {
      type: 'questions',
      questions: questions.map(({ question, options = [] }) => ({
        text: question,
        allowsMany: false,
        options,
      })),
    },
    secrets: questions.flatMap(({ question, isSecret }) => (isSecret ? question : [])),
    resultOf: (decision) => ({
      answers: Object.fromEntries(
        decision.type === 'answer'
          ? questions.map(({ id, question }) => [id, { answers: [decision.answers[question] ?? ''] }])
          : [],
      ),
    }),
  };
}

/** A request as the user sees it, or null for one that cannot be shown. `thread` is the one that asks. */
export function askingOf(
  { method, params }: ServerRequest,
  thread: LiveThread,
  situation: Situation,
): Asking | null {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandAsking(params, thread, situation);
    case 'item/fileChange/requestApproval':
      return patchAsking(params, thread, situation);
    case 'item/permissions/requestApproval':
      return {
        ...PLAIN,
        toolName: 'this access until the turn ends',
        input: params.permissions,
        reason: params.reason ?? null,
        refusal: refusalOf(situation, { sandbox_approval: true }),
        resultOf: ({ type }) => ({ permissions: type === 'deny' ? {} : params.permissions, scope: 'turn' }),
      };
    case 'item/tool/requestUserInput':
      return questionsAsking(params);
    case 'mcpServer/elicitation/request':
      return mcpAsking(params, thread, situation);
  }
}
