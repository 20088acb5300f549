import { z } from 'zod';
import {
  type ApprovalDecision,
  ApprovalID,
  type ApprovalRequest,
  type ToolDetail,
} from '../../model/index.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import { ACCEPT_EDITS, chooseGrant, type Grant } from './always-allow.ts';
import { NO_EDITS, type PlanGuard } from './plan-guard.ts';
import type { SettingsWatch } from './settings-watch.ts';
import type { ControlChannel } from './control-channel.ts';
import type { Tasks } from './tasks.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import { optional, ParsedJSON } from '../common/lenient.ts';

export const PermissionRequest = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), ParsedJSON),
  tool_use_id: optional(z.string()),
  decision_reason: optional(z.string()),
  decision_reason_type: optional(z.string()),
  agent_id: optional(z.string()),
  permission_suggestions: z.array(z.unknown()).catch([]),
  suppress_always_allow_rule: optional(z.boolean()),
});
type PermissionRequest = z.infer<typeof PermissionRequest>;

interface Asked {
  readonly request: ApprovalRequest;
  readonly input: PermissionRequest['input'];
  readonly grant: Grant | null;
}

interface Parts {
  readonly tools: ToolCalls;
  readonly tasks: Tasks;
  readonly settings: SettingsWatch;
  readonly planGuard: PlanGuard;
  readonly control: ControlChannel;
  readonly approvals: PendingApprovals;
}

/** The input only asks to leave the sandbox, which settings can forbid. Another reason may hide that it will. */
function detailOf(
  { tool_name, input, decision_reason_type }: PermissionRequest,
  { current }: SettingsWatch,
): ToolDetail {
  const detail = toolDetail(tool_name, input);
  if (detail.type !== 'command') return detail;
  const mayLeave = current.effective.sandbox?.allowUnsandboxedCommands !== false;
  return {
    ...detail,
    leavesSandbox: decision_reason_type === 'sandboxOverride' || (mayLeave && detail.leavesSandbox),
  };
}

/** Puts the CLI's request for permission to the user. */
export function askUser(
  id: string,
  parsed: PermissionRequest,
  { tools, tasks, settings, planGuard, control, approvals }: Parts,
): void {
  if (planGuard.isEditBesidePlan(parsed.tool_use_id, parsed.decision_reason_type))
    return control.respond(id, { behavior: 'deny', message: NO_EDITS });

  const { tool_name: toolName, input, agent_id: agentID } = parsed;
  const call = tools.find(parsed.tool_use_id);
  const detail = detailOf(parsed, settings);
  const isRuleUseless = parsed.suppress_always_allow_rule || planGuard.wasForcedToAsk(parsed.tool_use_id);
  const suggestions = isRuleUseless ? [] : parsed.permission_suggestions;
  const grant =
    detail.type === 'proposal'
      ? chooseGrant([ACCEPT_EDITS], true)
      : chooseGrant(suggestions, toolKind(toolName) === 'edit');
  const { description } = input;
  const request: ApprovalRequest = {
    id: ApprovalID.parse(id),
    toolCallID: call?.id ?? null,
    toolName,
    input,
    detail,
    reason: parsed.decision_reason ?? null,
    ...(detail.type === 'command' && typeof description === 'string' && { description }),
    ...(agentID && { subagent: tasks.describe(agentID) ?? 'Unnamed task' }),
    alwaysScope: grant?.scope ?? null,
  };
  approvals.ask(
    request,
    call?.turnID ?? null,
    (decision) => decision && control.respond(request.id, responseTo({ request, input, grant }, decision)),
  );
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
      return {
        behavior: 'deny',
        message:
          decision.reason.trim() ||
          (request.detail.type === 'questions' ? 'The user skipped the question.' : 'The user denied this.'),
      };
  }
}
