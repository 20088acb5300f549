import { z } from 'zod';
import { AgentChatStatus } from './agent-chat-status.ts';
import { AgentConfiguration } from './agent-configuration.ts';
import { ApprovalRequest } from './approval-request.ts';
import { AssistantError } from './assistant-error.ts';
import { BackgroundTask } from './background-task.ts';
import { MessageID } from './message-id.ts';
import { ModelOption } from './model-option.ts';
import { PlanEntry } from './plan-entry.ts';
import { QueuedMessage } from './queued-message.ts';
import { RateLimitInfo } from './rate-limit-info.ts';
import { RetryInfo } from './retry-info.ts';
import { SessionInitInfo } from './session-init-info.ts';
import { SessionResult } from './session-result.ts';
import { SlashCommand } from './slash-command.ts';
import { TurnActivity } from './turn-activity.ts';
import { TurnID } from './turn-id.ts';

/** All that is known of a chat without its turns. Its size does not grow with the chat. */
export const ChatHead = z
  .object({
    status: AgentChatStatus,
    isTerminated: z.boolean(),
    /** `turnID` is set when the transcript shows the error as that turn's end. */
    failure: z.object({ error: AssistantError, turnID: TurnID.nullable() }).nullable(),
    openTurn: z
      .object({
        id: TurnID,
        startedAt: z.number(),
        activity: TurnActivity,
        activitySince: z.number(),
        /** The main agent's latest message. A subagent's output says nothing of what the main agent is doing. */
        messageID: MessageID.nullable(),
      })
      .nullable(),
    lastTurnID: TurnID.nullable(),
    approvals: z.array(ApprovalRequest).readonly(),
    /** The first of `approvals`. */
    pendingApproval: ApprovalRequest.nullable(),
    queue: z.array(QueuedMessage).readonly(),
    isQueuePaused: z.boolean(),
    plan: z.array(PlanEntry).readonly(),
    backgroundTasks: z.array(BackgroundTask).readonly(),
    configuration: AgentConfiguration,
    commands: z.array(SlashCommand).readonly(),
    models: z.array(ModelOption).readonly(),
    sessionInit: SessionInitInfo.nullable(),
    sessionResult: SessionResult.nullable(),
    rateLimit: RateLimitInfo.nullable(),
    apiRetry: RetryInfo.nullable(),
    /** Summed over the chat's turns, so it survives the agent's own resets. Null while unknown. */
    costUSD: z.number().nullable(),
    contextTokens: z.number().nullable(),
    /** All lines that were not understood, and those among them that were not even JSON. */
    unknownEventCount: z.number(),
    malformedCount: z.number(),
  })
  .readonly();
export type ChatHead = z.infer<typeof ChatHead>;
