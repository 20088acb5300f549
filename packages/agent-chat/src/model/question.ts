import { z } from 'zod';

export const Question = z
  .object({
    text: z.string(),
    allowsMany: z.boolean(),
    options: z.array(z.object({ label: z.string(), description: z.string() })).readonly(),
  })
  .readonly();
export type Question = z.infer<typeof Question>;
