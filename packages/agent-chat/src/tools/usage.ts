import type { TokenUsage } from '../model/index.ts';

export const totalTokens = (usage: TokenUsage): number =>
  usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;

export const addUsage = (sum: TokenUsage | null, usage: TokenUsage): TokenUsage => ({
  inputTokens: (sum?.inputTokens ?? 0) + usage.inputTokens,
  outputTokens: (sum?.outputTokens ?? 0) + usage.outputTokens,
  cacheReadTokens: (sum?.cacheReadTokens ?? 0) + usage.cacheReadTokens,
  cacheWriteTokens: (sum?.cacheWriteTokens ?? 0) + usage.cacheWriteTokens,
});
