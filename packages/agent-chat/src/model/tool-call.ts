import { z } from 'zod';
import { JSONValue } from './json-value.ts';
import { LineCount } from './line-count.ts';
import { MessageID } from './message-id.ts';
import { ToolCallID } from './tool-call-id.ts';
import { ToolCallStatus } from './tool-call-status.ts';
import { ToolDetail } from './tool-detail.ts';
import { ToolKind } from './tool-kind.ts';

export const ToolCall = z
  .object({
    id: ToolCallID,
    name: z.string(),
    kind: ToolKind,
    input: JSONValue,
    /** Null until the input has arrived whole. */
    detail: ToolDetail.nullable(),
    status: ToolCallStatus,
    parentMessageID: MessageID,
    parentToolUseID: ToolCallID.nullable(),
    /** A subagent's messages, in order. */
    childMessageIDs: z.array(MessageID).readonly(),
    /** A background call goes on after its turn has ended. */
    isBackground: z.boolean(),
    progress: z.string().nullable(),
    /** How far a file's content has come, while the input streams. */
    partialInput: z.object({ path: z.string().nullable(), lineCount: z.number() }).nullable(),
    /** The end of what a command has printed while running. */
    liveOutput: z.string(),
    /** How many lines it has finished printing, those before `liveOutput` included. */
    printedLines: LineCount.optional(),
  })
  .readonly();
export type ToolCall = z.infer<typeof ToolCall>;
