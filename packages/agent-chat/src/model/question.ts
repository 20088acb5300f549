import { z } from 'zod';

export const Question = z
  .object({
    text: z.string(),
    allowsMany: z.boolean(),
    options: z
      .array(z.object({ label: z.string(), description: z.string(), preview: z.string().optional() }))
      .readonly(),
  })
  .readonly();
export type Question = z.infer<typeof Question>;
