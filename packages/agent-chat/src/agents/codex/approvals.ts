import type { ApprovalDecision, ApprovalRequest } from '../../model/index.ts';
import { requestsOf, scriptOf } from './tools.ts';
import type { ServerRequest } from './wire/incoming.ts';
import type { ParamsOf } from './wire/incoming.ts';
import type { ItemOf } from './wire/items.ts';

interface Asking extends Omit<ApprovalRequest, 'id' | 'toolCallID'> {
  resultOf(this: void, decision: ApprovalDecision): object;
}

const DECISIONS = { allow: 'accept', answer: 'accept', allowAlways: 'acceptForSession', deny: 'decline' };
const decisionResult = ({ type }: ApprovalDecision): object => ({ decision: DECISIONS[type] });
const PLAIN = { detail: { type: 'generic' }, reason: null, alwaysScope: null } as const;

function commandAsking(
  {
    command,
    cwd,
    reason,
    networkApprovalContext,
    additionalPermissions,
  }: ParamsOf<'item/commandExecution/requestApproval'>,
  folder: string,
): Asking {
  const host = networkApprovalContext?.host;
  const remarks = [
    reason,
    cwd && cwd !== folder && `It runs in ${cwd}.`,
    host && `It reaches ${host}.`,
    additionalPermissions && `It gets this access: ${JSON.stringify(additionalPermissions)}`,
  ];
  return {
    toolName: command ? 'Shell' : 'the network',
    input: command ? { command } : { host: host ?? null },
    detail: command ? { type: 'command', command: scriptOf(command), leavesSandbox: false } : PLAIN.detail,
    reason: remarks.filter((remark) => typeof remark === 'string').join(' ') || null,
    // The rule that Codex proposes instead is a prefix of the command, and is kept for all projects.
    alwaysScope: host ? `${host} in this chat` : 'this very command in this chat',
    resultOf: decisionResult,
  };
}

/** A request as the user sees it, or null for one that cannot be shown. `patch` is the item that it concerns. */
export function askingOf(
  { method, params }: ServerRequest,
  folder: string,
  patch: ItemOf<'fileChange'> | undefined,
): Asking | null {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandAsking(params, folder);
    case 'item/fileChange/requestApproval': {
      const [first, ...others] = patch ? requestsOf(patch) : [];
      if (!first) return null;
      return {
        toolName: first.name,
        input: first.input,
        detail: first.detail,
        moreDetails: others.map(({ detail }) => detail),
        reason:
          [params.reason, params.grantRoot && `It gets to write in ${params.grantRoot}.`]
            .filter(Boolean)
            .join(' ') || null,
        alwaysScope: params.grantRoot
          ? null
          : `edits to ${others.length > 0 ? 'these files' : 'this file'} in this chat`,
        resultOf: decisionResult,
      };
    }
    case 'item/permissions/requestApproval':
      return {
        ...PLAIN,
        toolName: 'this access until the turn ends',
        input: params.permissions,
        reason: params.reason ?? null,
        resultOf: ({ type }) => ({ permissions: type === 'deny' ? {} : params.permissions, scope: 'turn' }),
      };
    case 'item/tool/requestUserInput':
      return {
        ...PLAIN,
        toolName: 'Questions',
        input: {},
        detail: {
          type: 'questions',
          questions: params.questions.map(({ question, options = [] }) => ({
            text: question,
            allowsMany: false,
            options,
          })),
        },
        resultOf: (decision) => ({
          answers: Object.fromEntries(
            decision.type === 'answer'
              ? params.questions.map(({ id, question }) => [
                  id,
                  { answers: [decision.answers[question] ?? ''] },
                ])
              : [],
          ),
        }),
      };
    case 'mcpServer/elicitation/request':
      // With no fields to fill in, it asks only for leave, which is how Codex asks about a server's tools.
      if (!params.requestedSchema || Object.keys(params.requestedSchema.properties).length > 0) return null;
      return {
        ...PLAIN,
        toolName: `the MCP server ${params.serverName}`,
        input: { request: params.message ?? '' },
        resultOf: ({ type }) =>
          type === 'deny' ? { action: 'decline', content: null } : { action: 'accept', content: {} },
      };
  }
}
