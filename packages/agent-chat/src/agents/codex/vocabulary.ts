// Codex's words for things, in Parley's.

import { z } from 'zod';
import type {
  AgentConfiguration,
  AssistantError,
  RetryInfo,
  RetryReason,
  TokenUsage,
} from '../../model/index.ts';
import { errorKindOf } from '../common/errors.ts';
import { optional } from '../common/lenient.ts';
import type { CallResult } from './wire/calls.ts';
import type { ParamsOf } from './wire/incoming.ts';
import type { CodexTurn, TurnError } from './wire/items.ts';

const ERROR_KINDS = new Map<unknown, AssistantError['kind']>([
  ['unauthorized', 'signedOut'],
  ['usageLimitExceeded', 'rateLimit'],
  ['rateLimitExceeded', 'rateLimit'],
  ['apiKeySpendLimitExceeded', 'billing'],
  ['projectSpendLimitExceeded', 'billing'],
  ['organizationSpendLimitExceeded', 'billing'],
  ['badRequest', 'badRequest'],
  ['contextWindowExceeded', 'badRequest'],
  ['serverOverloaded', 'server'],
  ['internalServerError', 'server'],
]);

const WithStatus = z.record(z.string(), z.object({ httpStatusCode: optional(z.number()) })).catch({});
const RefusalBody = z.object({ error: z.object({ message: z.string() }) });

const statusOf = ({ codexErrorInfo }: TurnError): number | null =>
  Object.values(WithStatus.parse(codexErrorInfo))[0]?.httpStatusCode ?? null;

/** Of a 400, Codex passes on the service's answer as it came, without the status. */
function refusalIn(message: string): string | undefined {
  try {
    return RefusalBody.safeParse(JSON.parse(message)).data?.error.message ?? message;
  } catch {
    return undefined;
  }
}

export const isAboutSettings = (message: string): boolean =>
  /\b(load|loading|invalid) config|config\.toml|approval_policy/i.test(message);

export const configurationError = (message: string): AssistantError => ({
  kind: 'configuration',
  message: `Codex cannot use its settings (config.toml): ${message.trim()}`,
});

export function endingOf({ status, error }: CodexTurn): 'completed' | 'stopped' | AssistantError {
  if (status !== 'failed') return status === 'completed' ? status : 'stopped';
  if (!error) return { kind: 'other', message: 'The turn failed, and no reason was given.' };
  const refusal = refusalIn(error.message);
  return {
    kind: ERROR_KINDS.get(error.codexErrorInfo) ?? errorKindOf(statusOf(error) ?? (refusal ? 400 : null)),
    message: refusal ?? error.message,
    ...(error.additionalDetails && { detail: error.additionalDetails }),
  };
}

/** The count is only in the words, as "Reconnecting... 2/5". */
export function retryOf(error: TurnError): RetryInfo {
  const [, attempt = '1', maxAttempts] = /(\d+)\/(\d+)/.exec(error.message) ?? [];
  const httpStatus = statusOf(error);
  const reasons: Partial<Record<AssistantError['kind'], RetryReason>> = {
    signedOut: 'authentication',
    rateLimit: 'rateLimit',
    server: 'serverError',
  };
  return {
    attempt: Number(attempt),
    maxAttempts: maxAttempts ? Number(maxAttempts) : null,
    retryAt: null,
    httpStatus,
    reason: reasons[ERROR_KINDS.get(error.codexErrorInfo) ?? errorKindOf(httpStatus)] ?? 'connection',
  };
}

/** Codex counts cached tokens among the input. */
export function usageOf({
  inputTokens,
  cachedInputTokens,
  cacheWriteInputTokens,
  outputTokens,
}: Omit<ParamsOf<'thread/tokenUsage/updated'>['tokenUsage']['last'], 'totalTokens'>): TokenUsage {
  return {
    inputTokens: Math.max(0, inputTokens - cachedInputTokens - cacheWriteInputTokens),
    outputTokens,
    cacheReadTokens: cachedInputTokens,
    cacheWriteTokens: cacheWriteInputTokens,
  };
}

const PAYERS: Record<string, string> = {
  apiKey: 'API key',
  amazonBedrock: 'Amazon Bedrock',
  gcp: 'Google Cloud',
};

/** Who pays. A provider with a key of its own does, even if the user is also signed in to ChatGPT. */
export function accountOf(
  { account, requiresOpenaiAuth }: CallResult<'account/read'>,
  provider: string,
): Pick<AgentConfiguration, 'account' | 'billing'> {
  if (account?.type !== 'chatgpt' || !requiresOpenaiAuth)
    return { billing: 'metered', account: PAYERS[account?.type ?? ''] ?? `Provider “${provider}”` };
  const plan = (account.planType ?? '').replace('unknown', '').replaceAll('_', ' ');
  return {
    billing: 'subscription',
    account: `ChatGPT ${plan.charAt(0).toUpperCase()}${plan.slice(1)}`.trim(),
  };
}
