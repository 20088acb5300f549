import { z } from 'zod';
import { AgentInput } from './agent-input.ts';

export const QueuedMessage = z.object({ id: z.string(), input: z.array(AgentInput).readonly() }).readonly();
export type QueuedMessage = z.infer<typeof QueuedMessage>;
