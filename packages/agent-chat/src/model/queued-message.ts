import { z } from 'zod';
import { AgentInput } from './agent-input.ts';

export const QueuedMessage = z
  .object({
    id: z.string(),
    input: z.array(AgentInput).readonly(),
    /** Already with the agent, which will read it at its next chance. */
    isSteering: z.boolean(),
  })
  .readonly();
export type QueuedMessage = z.infer<typeof QueuedMessage>;
