import { z } from 'zod';
import { AgentConfiguration } from './agent-configuration.ts';
import { AgentInput } from './agent-input.ts';
import { ApprovalID } from './approval-id.ts';
import { ApprovalRequest } from './approval-request.ts';
import { AssistantError } from './assistant-error.ts';
import { BackgroundTask } from './background-task.ts';
import { Citation } from './citation.ts';
import { CompactBoundary } from './compact-boundary.ts';
import { JSONValue } from './json-value.ts';
import { LineCount } from './line-count.ts';
import { MessageID } from './message-id.ts';
import { MessageRole } from './message-role.ts';
import { ModelOption } from './model-option.ts';
import { Notice } from './notice.ts';
import { PlanEntry } from './plan-entry.ts';
import { QueuedMessage } from './queued-message.ts';
import { RateLimitInfo } from './rate-limit-info.ts';
import { RetryInfo } from './retry-info.ts';
import { SessionInitInfo } from './session-init-info.ts';
import { SessionResult } from './session-result.ts';
import { SlashCommand } from './slash-command.ts';
import { StopReason } from './stop-reason.ts';
import { TokenUsage } from './token-usage.ts';
import { ToolCallID } from './tool-call-id.ts';
import { ToolDetail } from './tool-detail.ts';
import { ToolFailure } from './tool-failure.ts';
import { ToolKind } from './tool-kind.ts';
import { ToolOutput } from './tool-output.ts';
import { TurnActivity } from './turn-activity.ts';
import { TurnID } from './turn-id.ts';

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal(type),
    at: z.number(),
    /** The turn that owns the event, however late it comes. Null when it concerns only the chat's head. */
    turnID: TurnID.nullable(),
    ...shape,
  });

const block = { messageID: MessageID, index: z.number() };

/** It happened outside Parley, so it says nothing of what the chat's own agent is doing. */
const imported = { isImported: z.boolean().optional() };

export const AgentStreamEvent = z
  .discriminatedUnion('type', [
    // The process
    event('agentStarted', {}),
    event('sessionInit', { ...imported, info: SessionInitInfo }),
    event('configuration', { configuration: AgentConfiguration }),
    event('offerings', {
      commands: z.array(SlashCommand).readonly(),
      models: z.array(ModelOption).readonly(),
    }),
    event('sessionLost', {}),
    event('terminated', { error: AssistantError.nullable() }),

    // Turns
    // The chat goes on from an earlier turn or, given null, from nothing. The turns after it are kept, but not shown.
    event('rewound', { toTurnID: TurnID.nullable() }),
    event('turnStarted', { ...imported, parentID: TurnID.nullable(), origin: z.enum(['user', 'agent']) }),
    event('userMessage', { id: MessageID, input: z.array(AgentInput).readonly() }),
    event('activity', { activity: TurnActivity }),
    event('sessionEnd', { ...imported, result: SessionResult }),

    // Replies
    event('messageStarted', {
      id: MessageID,
      role: MessageRole,
      model: z.string().nullable(),
      parentToolUseID: ToolCallID.nullable(),
    }),
    event('textDelta', { ...block, text: z.string() }),
    event('thinkingStarted', block),
    event('thinkingDelta', { ...block, text: z.string() }),
    event('thinkingEnded', { ...block, durationMs: z.number().nullable() }),
    event('citation', { ...block, citation: Citation }),
    event('blockReplaced', { ...block, text: z.string() }),
    event('blocksAbandoned', { messageID: MessageID, fromIndex: z.number() }),
    event('messageCompleted', {
      id: MessageID,
      stopReason: StopReason.nullable(),
      usage: TokenUsage.nullable(),
      error: AssistantError.nullable(),
    }),

    // Tools
    event('toolCallStarted', { ...block, id: ToolCallID, name: z.string(), kind: ToolKind }),
    event('toolCallInputProgress', { id: ToolCallID, path: z.string().nullable(), lineCount: z.number() }),
    // A call that `isQueued` has not begun until it is allowed, or `toolCallBegan` says so.
    event('toolCallInputReady', {
      id: ToolCallID,
      input: JSONValue,
      detail: ToolDetail,
      isQueued: z.boolean().optional(),
    }),
    event('toolCallBegan', { id: ToolCallID }),
    event('toolCallProgress', { id: ToolCallID, progress: z.string().nullable(), isBackground: z.boolean() }),
    // An adapter that leaves out some of the output gives the count of lines so far.
    event('toolCallOutput', { id: ToolCallID, text: z.string(), printedLines: LineCount.optional() }),
    event('toolCallCompleted', { id: ToolCallID, output: ToolOutput }),
    event('toolCallFailed', { id: ToolCallID, error: ToolFailure }),
    event('approvalRequested', { request: ApprovalRequest }),
    event('approvalResolved', {
      id: ApprovalID,
      toolCallID: ToolCallID.nullable(),
      outcome: z.enum(['allowed', 'denied', 'withdrawn']),
    }),
    event('backgroundTasks', { tasks: z.array(BackgroundTask).readonly() }),
    event('plan', { entries: z.array(PlanEntry).readonly() }),
    // Adds the entry if it is new. Null leaves a field as it is.
    event('planEntryChanged', {
      id: z.string(),
      text: z.string().nullable(),
      status: PlanEntry.unwrap().shape.status.or(z.literal('deleted')).nullable(),
    }),

    // Limits and context
    event('apiRetry', { retry: RetryInfo }),
    event('rateLimitStatus', { info: RateLimitInfo }),
    event('contextUsage', { usedTokens: z.number() }),

    event('compactBoundary', { boundary: CompactBoundary }),
    // What the agent keeps in place of the turns that it has compacted.
    event('compactSummary', { text: z.string() }),

    // How many files changed during the turn, by the checkpoints that the chat's owner takes
    event('checkpoint', { changedFiles: z.number().nullable() }),
    // The agent works somewhere else from now on.
    event('folderChanged', { path: z.string() }),

    // The queue, which the chat's owner keeps
    event('messageQueued', { message: QueuedMessage }),
    event('messageDequeued', { id: z.string() }),
    // The agent dropped a prompt that came during its turn.
    event('promptUnread', { id: z.string(), input: z.array(AgentInput).readonly() }),
    event('queuePaused', { isPaused: z.boolean() }),

    event('notice', { notice: Notice }),
    event('unknownEvent', { raw: z.string(), reason: z.enum(['unknown', 'malformed', 'tooLong']) }),
  ])
  .readonly();
export type AgentStreamEvent = z.infer<typeof AgentStreamEvent>;
