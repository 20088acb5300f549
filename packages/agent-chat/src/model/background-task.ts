import { z } from 'zod';
import { ToolCallID } from './tool-call-id.ts';
import { TurnID } from './turn-id.ts';

export const BackgroundTask = z
  .object({
    id: z.string(),
    description: z.string(),
    toolCallID: ToolCallID.nullable(),
    turnID: TurnID.nullable(),
  })
  .readonly();
export type BackgroundTask = z.infer<typeof BackgroundTask>;
