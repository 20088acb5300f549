import { z } from 'zod';
import { type ApprovalDecision, ApprovalID, type ApprovalRequest } from '../../model/index.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import { ACCEPT_EDITS, chooseGrant, type Grant } from './always-allow.ts';
import type { ControlChannel } from './control-channel.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import type { LineOf } from './wire/line.ts';
import { optional, ParsedJSON } from '../common/lenient.ts';

const PermissionRequest = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), ParsedJSON),
  tool_use_id: optional(z.string()),
  decision_reason: optional(z.string()),
  permission_suggestions: z.array(z.unknown()).catch([]),
});

interface Asked {
  readonly request: ApprovalRequest;
  readonly input: z.infer<typeof PermissionRequest>['input'];
  readonly grant: Grant | null;
}

/** Puts the CLI's request for permission to the user. Returns false for any other request. */
export function askUser(
  line: LineOf<'control_request'>,
  tools: ToolCalls,
  control: ControlChannel,
  approvals: PendingApprovals,
): boolean {
  const parsed = PermissionRequest.safeParse(line.request).data;
  if (!parsed) return false;
  const { tool_name: toolName, input } = parsed;
  const call = tools.find(parsed.tool_use_id);
  const detail = toolDetail(toolName, input);
  const grant =
    detail.type === 'proposal'
      ? chooseGrant([ACCEPT_EDITS], true)
      : chooseGrant(parsed.permission_suggestions, toolKind(toolName) === 'edit');
  const request: ApprovalRequest = {
    id: ApprovalID.parse(line.request_id),
    toolCallID: call?.id ?? null,
    toolName,
    input,
    detail,
    reason: parsed.decision_reason ?? null,
    alwaysScope: grant?.scope ?? null,
  };
  approvals.ask(
    request,
    call?.turnID ?? null,
    (decision) => decision && control.respond(request.id, responseTo({ request, input, grant }, decision)),
  );
  return true;
}

/** Left to itself, the CLI goes from a plan back to the mode before it, which may be one that was only passed through. */
const ASK_FIRST = { type: 'setMode', mode: 'default', destination: 'session' };

function responseTo({ request, input, grant }: Asked, decision: ApprovalDecision): object {
  switch (decision.type) {
    case 'allow':
      return {
        behavior: 'allow',
        updatedInput: input,
        ...(request.detail.type === 'proposal' && { updatedPermissions: [ASK_FIRST] }),
      };
    case 'allowAlways':
      return { behavior: 'allow', updatedInput: input, updatedPermissions: grant ? [grant.update] : [] };
    case 'answer':
      return { behavior: 'allow', updatedInput: { ...input, answers: decision.answers } };
    case 'deny':
      return { behavior: 'deny', message: decision.reason.trim() || 'The user denied this.' };
  }
}
