import { z } from 'zod';

export const RateLimitInfo = z
  .object({
    status: z.enum(['allowed', 'warning', 'rejected']),
    /** The limit's name for people, such as "5-hour". */
    window: z.string().nullable(),
    resetsAt: z.number().nullable(),
    /** From 0 to 1. */
    utilization: z.number().nullable(),
    /** The plan's limit is used up, and the work goes on as paid extra usage. */
    isExtraUsage: z.boolean().optional(),
  })
  .readonly();
export type RateLimitInfo = z.infer<typeof RateLimitInfo>;
