import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import type { ApprovalID, ApprovalRequest } from '../../model/index.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import type { AcpCall } from './calls.ts';
import { detailOfCall, editsOf, outputOfCall } from './tool-detail.ts';

export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** Puts a request to the user. Agents name their options as they like, so each is chosen by its kind. */
export function askPermission(
  id: ApprovalID,
  call: AcpCall,
  { options }: RequestPermissionRequest,
  approvals: PendingApprovals,
): Promise<RequestPermissionResponse> {
  const { fields, first } = call;
  const edits = editsOf(fields, false);
  const [detail = detailOfCall(fields), ...moreDetails] = edits;
  const optionOf = (kind: string) => options.find((option) => option.kind === kind);
  const always = optionOf('allow_always');

  const request: ApprovalRequest = {
    id,
    toolCallID: first.id,
    toolName: fields.title || 'a tool',
    input: edits.length > 0 ? {} : (fields.rawInput ?? {}),
    detail,
    moreDetails,
    reason: edits.length > 0 || detail.type === 'command' ? null : outputOfCall(fields).text || null,
    // The protocol does not say how much this grants, so neither does the label.
    alwaysScope: always ? 'all that the agent counts as the same' : null,
  };

  return new Promise((resolve) =>
    approvals.ask(request, first.turnID, (decision) => {
      call.isDenied = decision?.type === 'deny';
      const kind = call.isDenied
        ? 'reject_once'
        : decision?.type === 'allowAlways'
          ? 'allow_always'
          : 'allow_once';
      const option = decision && optionOf(kind);
      resolve(option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED);
    }),
  );
}
