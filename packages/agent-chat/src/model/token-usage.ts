import { z } from 'zod';

export const TokenUsage = z
  .object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    cacheReadTokens: z.number(),
    cacheWriteTokens: z.number(),
  })
  .readonly();
export type TokenUsage = z.infer<typeof TokenUsage>;
