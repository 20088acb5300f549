import { z } from 'zod';
import { AssistantError } from './assistant-error.ts';
import { ContentSegment } from './content-segment.ts';
import { MessageID } from './message-id.ts';
import { MessageRole } from './message-role.ts';
import { StopReason } from './stop-reason.ts';
import { TokenUsage } from './token-usage.ts';
import { ToolCallID } from './tool-call-id.ts';

export const AgentMessage = z
  .object({
    id: MessageID,
    role: MessageRole,
    content: z.array(ContentSegment).readonly(),
    createdAt: z.number(),
    model: z.string().nullable(),
    stopReason: StopReason.nullable(),
    usage: TokenUsage.nullable(),
    error: AssistantError.nullable(),
    /** Set on a subagent's messages. */
    parentToolUseID: ToolCallID.nullable(),
    isStreaming: z.boolean(),
  })
  .readonly();
export type AgentMessage = z.infer<typeof AgentMessage>;
