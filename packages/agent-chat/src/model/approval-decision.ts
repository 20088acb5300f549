import { z } from 'zod';

export const ApprovalDecision = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('allow') }),
    z.object({ type: z.literal('allowAlways') }),
    z.object({ type: z.literal('deny'), reason: z.string() }),
    z.object({ type: z.literal('answer'), answers: z.record(z.string(), z.string()) }),
  ])
  .readonly();
export type ApprovalDecision = z.infer<typeof ApprovalDecision>;
