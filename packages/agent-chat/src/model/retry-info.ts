import { z } from 'zod';
import { RetryReason } from './retry-reason.ts';

export const RetryInfo = z
  .object({
    attempt: z.number(),
    maxAttempts: z.number(),
    retryAt: z.number(),
    reason: RetryReason,
    httpStatus: z.number().nullable(),
  })
  .readonly();
export type RetryInfo = z.infer<typeof RetryInfo>;
