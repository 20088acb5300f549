import { z } from 'zod';
import { ToolOutput } from './tool-output.ts';

export const ToolFailure = z
  .object({
    kind: z.enum(['error', 'denied', 'stopped']),
    output: ToolOutput,
    exitCode: z.number().optional(),
  })
  .readonly();
export type ToolFailure = z.infer<typeof ToolFailure>;
