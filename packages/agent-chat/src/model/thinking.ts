import { z } from 'zod';

export const Thinking = z
  .object({
    text: z.string(),
    startedAt: z.number(),
    /** Null while the model is still thinking. */
    durationMs: z.number().nullable(),
  })
  .readonly();
export type Thinking = z.infer<typeof Thinking>;
