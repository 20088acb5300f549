import { z } from 'zod';
import { type ApprovalDecision, ApprovalID, type ApprovalRequest, type TurnID } from '../../model/index.ts';
import type { EventOf } from '../../session/event-body.ts';
import { ACCEPT_EDITS, chooseGrant, type Grant } from './always-allow.ts';
import type { ControlChannel } from './control-channel.ts';
import type { Output } from './output.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import type { LineOf } from './wire/line.ts';
import { optional, ParsedJSON } from './wire/tagged.ts';

const PermissionRequest = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), ParsedJSON),
  tool_use_id: optional(z.string()),
  decision_reason: optional(z.string()),
  permission_suggestions: z.array(z.unknown()).catch([]),
});

interface Pending {
  readonly request: ApprovalRequest;
  readonly input: z.infer<typeof PermissionRequest>['input'];
  readonly grant: Grant | null;
  readonly turnID: TurnID | null;
}

/** The CLI's requests for permission, and the user's answers. */
export class Approvals {
  readonly #output: Output;
  readonly #tools: ToolCalls;
  readonly #control: ControlChannel;
  readonly #pending = new Map<string, Pending>();

  constructor(output: Output, tools: ToolCalls, control: ControlChannel) {
    this.#output = output;
    this.#tools = tools;
    this.#control = control;
  }

  /** Returns false for a request that is not one for permission. */
  requested(line: LineOf<'control_request'>): boolean {
    const parsed = PermissionRequest.safeParse(line.request).data;
    if (!parsed) return false;
    const { tool_name: toolName, input } = parsed;
    const call = this.#tools.find(parsed.tool_use_id);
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
    const turnID = call?.turnID ?? null;
    this.#pending.set(request.id, { request, input, grant, turnID });
    this.#output.emit({ type: 'approvalRequested', request }, turnID);
    return true;
  }

  decide(id: ApprovalID, decision: ApprovalDecision): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#control.respond(id, responseTo(pending, decision));
    this.resolve(id, decision.type === 'deny' ? 'denied' : 'allowed');
  }

  resolve(id: string, outcome: EventOf<'approvalResolved'>['outcome']): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    const { request, turnID } = pending;
    this.#output.emit(
      { type: 'approvalResolved', id: request.id, toolCallID: request.toolCallID, outcome },
      turnID,
    );
  }

  /** A call that has ended needs no answer, whoever ended it. */
  withdrawFor(toolCallID: string): void {
    for (const [id, { request }] of this.#pending)
      if (request.toolCallID === toolCallID) this.resolve(id, 'withdrawn');
  }
}

/** Left to itself, the CLI goes from a plan back to the mode before it, which may be one that was only passed through. */
const ASK_FIRST = { type: 'setMode', mode: 'default', destination: 'session' };

function responseTo({ request, input, grant }: Pending, decision: ApprovalDecision): object {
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
