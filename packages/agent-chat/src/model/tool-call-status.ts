import { z } from 'zod';
import { ToolFailure } from './tool-failure.ts';
import { ToolOutput } from './tool-output.ts';

export const ToolCallStatus = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('pending') }),
    z.object({ type: z.literal('inProgress'), startedAt: z.number() }),
    z.object({ type: z.literal('completed'), at: z.number(), duration: z.number(), output: ToolOutput }),
    z.object({ type: z.literal('failed'), at: z.number(), duration: z.number(), reason: ToolFailure }),
  ])
  .readonly();
export type ToolCallStatus = z.infer<typeof ToolCallStatus>;
