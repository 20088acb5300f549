import { z } from 'zod';

export const Citation = z
  .object({ title: z.string(), url: z.string().nullable(), citedText: z.string() })
  .readonly();
export type Citation = z.infer<typeof Citation>;
