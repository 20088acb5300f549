import { z } from 'zod';

/** A remark in the transcript that is neither the user's nor the model's. */
export const Notice = z
  .object({
    level: z.enum(['info', 'warning']),
    text: z.string(),
    /** The way on is the agent's own terminal UI. */
    offersTerminal: z.boolean().optional(),
  })
  .readonly();
export type Notice = z.infer<typeof Notice>;
