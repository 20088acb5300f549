import { z } from 'zod';
import { CompactTrigger } from './compact-trigger.ts';

export const CompactBoundary = z
  .object({
    trigger: CompactTrigger,
    tokensBefore: z.number().nullable(),
    tokensAfter: z.number().nullable(),
  })
  .readonly();
export type CompactBoundary = z.infer<typeof CompactBoundary>;
