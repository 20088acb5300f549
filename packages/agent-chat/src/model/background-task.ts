import { z } from 'zod';
import { ToolCallID } from './tool-call-id.ts';
import { TurnID } from './turn-id.ts';

export const BackgroundTask = z
  .object({
    id: z.string(),
    description: z.string(),
    /** A subagent is the agent at work. A command, such as a dev server, is not. */
    isSubagent: z.boolean().optional(),
    toolCallID: ToolCallID.nullable(),
    turnID: TurnID.nullable(),
  })
  .readonly();
export type BackgroundTask = z.infer<typeof BackgroundTask>;
