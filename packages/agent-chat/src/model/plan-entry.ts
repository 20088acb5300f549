import { z } from 'zod';

export const PlanEntry = z
  .object({ id: z.string(), text: z.string(), status: z.enum(['pending', 'inProgress', 'completed']) })
  .readonly();
export type PlanEntry = z.infer<typeof PlanEntry>;
