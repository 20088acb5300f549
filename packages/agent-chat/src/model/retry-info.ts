import { z } from 'zod';
import { RetryReason } from './retry-reason.ts';

export const RetryInfo = z
  .object({
    attempt: z.number(),
    /** Null where the agent does not say. */
    maxAttempts: z.number().nullable(),
    retryAt: z.number().nullable(),
    reason: RetryReason,
    httpStatus: z.number().nullable(),
  })
  .readonly();
export type RetryInfo = z.infer<typeof RetryInfo>;
