import { z } from 'zod';

export const AgentConfiguration = z
  .object({
    model: z.string().optional(),
    permissionMode: z.string().optional(),
    /** On a subscription, cost is an estimate that nobody is billed. */
    billing: z.enum(['metered', 'subscription']).optional(),
    /** The process has set itself an alarm, which ending it would lose. */
    hasScheduledWork: z.boolean().optional(),
  })
  .readonly();
export type AgentConfiguration = z.infer<typeof AgentConfiguration>;
