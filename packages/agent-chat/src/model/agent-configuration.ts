import { z } from 'zod';
import { ChatOptions } from './chat-options.ts';

export const AgentConfiguration = z
  .object({
    ...ChatOptions.shape,
    /** The model that the agent says it is using. */
    model: z.string().optional(),
    /** The size of the context, in tokens. */
    contextLimit: z.number().optional(),
    /** On a subscription, cost is an estimate that nobody is billed. */
    billing: z.enum(['metered', 'subscription']).optional(),
    /** The process has set itself an alarm, which ending it would lose. */
    hasScheduledWork: z.boolean().optional(),
  })
  .readonly();
export type AgentConfiguration = z.infer<typeof AgentConfiguration>;
