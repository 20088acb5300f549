import { z } from 'zod';

export const RetryReason = z.enum([
  'overloaded',
  'rateLimit',
  'authentication',
  'serverError',
  'connection',
  'unknown',
]);
export type RetryReason = z.infer<typeof RetryReason>;
