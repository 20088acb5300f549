import { z } from 'zod';
import { ApprovalID } from './approval-id.ts';
import { JSONValue } from './json-value.ts';
import { ToolCallID } from './tool-call-id.ts';
import { ToolDetail } from './tool-detail.ts';

export const ApprovalRequest = z
  .object({
    id: ApprovalID,
    toolCallID: ToolCallID.nullable(),
    toolName: z.string(),
    input: JSONValue,
    detail: ToolDetail,
    /** What else the same answer would allow, as when one patch edits several files. */
    moreDetails: z.array(ToolDetail).readonly().optional(),
    reason: z.string().nullable(),
    /** The agent's own words for what the call is for. */
    description: z.string().optional(),
    /** The subagent that asks, by its task. */
    subagent: z.string().optional(),
    /** All that `allowAlways` would grant, in words that follow "Always allow". Null if it is not on offer. */
    alwaysScope: z.string().nullable(),
  })
  .readonly();
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;
