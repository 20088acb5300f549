// Codex's words for things, in Parley's.

import { z } from 'zod';
import type { AssistantError, RateLimitInfo, RetryInfo, RetryReason, TokenUsage } from '../../model/index.ts';
import { errorKindOf } from '../common/errors.ts';
import { optional } from '../common/lenient.ts';
import type { ParamsOf } from './wire/incoming.ts';
import type { CodexTurn, TurnError } from './wire/items.ts';

const ERROR_KINDS = new Map<unknown, AssistantError['kind']>([
  ['unauthorized', 'signedOut'],
  ['usageLimitExceeded', 'rateLimit'],
  ['rateLimitExceeded', 'rateLimit'],
  ['apiKeySpendLimitExceeded', 'billing'],
  ['projectSpendLimitExceeded', 'billing'],
  ['organizationSpendLimitExceeded', 'billing'],
  ['serverOverloaded', 'server'],
  ['internalServerError', 'server'],
]);

const WithStatus = z.record(z.string(), z.object({ httpStatusCode: optional(z.number()) })).catch({});
const WARNING_PERCENT = 80;
const MINUTES_A_WEEK = 7 * 24 * 60;

const statusOf = ({ codexErrorInfo }: TurnError): number | null =>
  Object.values(WithStatus.parse(codexErrorInfo))[0]?.httpStatusCode ?? null;

export function endingOf({ status, error }: CodexTurn): 'completed' | 'stopped' | AssistantError {
  if (status !== 'failed') return status === 'completed' ? status : 'stopped';
  if (!error) return { kind: 'other', message: 'The turn failed, and no reason was given.' };
  return {
    kind: ERROR_KINDS.get(error.codexErrorInfo) ?? errorKindOf(statusOf(error)),
    message: error.message,
    ...(error.additionalDetails && { detail: error.additionalDetails }),
  };
}

/** The count is only in the words, as "Reconnecting... 2/5". */
export function retryOf(error: TurnError, now: number): RetryInfo {
  const [, attempt = '1', maxAttempts = attempt] = /(\d+)\/(\d+)/.exec(error.message) ?? [];
  const httpStatus = statusOf(error);
  const reasons: Partial<Record<AssistantError['kind'], RetryReason>> = {
    signedOut: 'authentication',
    rateLimit: 'rateLimit',
    server: 'serverError',
  };
  return {
    attempt: Number(attempt),
    maxAttempts: Number(maxAttempts),
    retryAt: now,
    httpStatus,
    reason: reasons[errorKindOf(httpStatus)] ?? 'connection',
  };
}

/** Codex counts cached tokens among the input. */
export function usageOf({
  inputTokens,
  cachedInputTokens,
  cacheWriteInputTokens,
  outputTokens,
}: ParamsOf<'thread/tokenUsage/updated'>['tokenUsage']['last']): TokenUsage {
  return {
    inputTokens: Math.max(0, inputTokens - cachedInputTokens - cacheWriteInputTokens),
    outputTokens,
    cacheReadTokens: cachedInputTokens,
    cacheWriteTokens: cacheWriteInputTokens,
  };
}

/** The fuller of a plan's two windows. Null for an account that has none. */
export function rateLimitOf({
  primary,
  secondary,
  rateLimitReachedType,
}: ParamsOf<'account/rateLimits/updated'>['rateLimits']): RateLimitInfo | null {
  const fullest = (secondary?.usedPercent ?? -1) > (primary?.usedPercent ?? -1) ? secondary : primary;
  if (!fullest) return null;
  const { usedPercent, windowDurationMins: minutes, resetsAt } = fullest;
  return {
    status: rateLimitReachedType ? 'rejected' : usedPercent >= WARNING_PERCENT ? 'warning' : 'allowed',
    window: minutes === MINUTES_A_WEEK ? 'weekly' : minutes ? `${Math.round(minutes / 60)}-hour` : null,
    resetsAt: resetsAt ? resetsAt * 1000 : null,
    utilization: usedPercent / 100,
  };
}
