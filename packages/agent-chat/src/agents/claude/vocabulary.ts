// The CLI's words for things, in Parley's.
import type {
  AssistantError,
  Citation,
  RateLimitInfo,
  RetryInfo,
  RetryReason,
  StopReason,
  TokenUsage,
} from '../../model/index.ts';
import type * as API from './wire/api.ts';
import type { LineOf } from './wire/line.ts';
import type { SystemLineOf } from './wire/system-line.ts';

const STOP_REASONS = new Map<string, StopReason>([
  ['end_turn', 'endTurn'],
  ['tool_use', 'toolUse'],
  ['max_tokens', 'maxTokens'],
  ['stop_sequence', 'stopSequence'],
  ['refusal', 'refusal'],
]);

const ERROR_KINDS = new Map<string, AssistantError['kind']>([
  ['authentication_failed', 'signedOut'],
  ['oauth_org_not_allowed', 'signedOut'],
  ['billing_error', 'billing'],
  ['account_on_hold', 'billing'],
  ['invalid_request', 'badRequest'],
  ['model_not_found', 'configuration'],
  ['cloud_credential_error', 'configuration'],
  ['rate_limit', 'rateLimit'],
  ['server_error', 'server'],
  ['overloaded', 'server'],
  ['max_output_tokens', 'outputLimit'],
]);

const STARTUP_ERROR_KINDS = new Map<string, AssistantError['kind']>([
  ['resume_target_not_found', 'sessionMissing'],
  ['cli_version_too_old', 'tooOld'],
  ['gateway_signin_required', 'signedOut'],
  ['org_signin_ended', 'signedOut'],
  ['config_file_invalid', 'configuration'],
  ['managed_settings_invalid', 'configuration'],
  ['org_pin_api_key_conflict', 'configuration'],
  ['provider_not_allowed', 'configuration'],
  ['proxy_invalid', 'configuration'],
  ['sandbox_required_unavailable', 'configuration'],
]);

const RETRY_REASONS = new Map<string | undefined, RetryReason>([
  ['overloaded', 'overloaded'],
  ['rate_limit', 'rateLimit'],
  ['authentication_failed', 'authentication'],
  ['server_error', 'serverError'],
]);

export const toStopReason = (reason: string): StopReason => STOP_REASONS.get(reason) ?? 'other';

export const toError = (code: string, message: string, httpStatus?: number): AssistantError => ({
  kind: ERROR_KINDS.get(code) ?? (httpStatus === 400 || httpStatus === 413 ? 'badRequest' : 'other'),
  message,
});

export const toStartupErrorKind = (reason: string): AssistantError['kind'] =>
  STARTUP_ERROR_KINDS.get(reason) ?? 'crashed';

/** Later reports may leave out what has not changed since an `earlier` one. */
export function toUsage(usage: API.Usage, earlier?: TokenUsage | null): TokenUsage {
  return {
    inputTokens: usage.input_tokens ?? earlier?.inputTokens ?? 0,
    outputTokens: usage.output_tokens ?? earlier?.outputTokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? earlier?.cacheReadTokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? earlier?.cacheWriteTokens ?? 0,
  };
}

/** A result's `usage` is the main agent's alone. Its usage by model includes subagents. */
export function toTurnUsage({
  usage,
  model_usage_since_last_result: byModel,
}: LineOf<'result'>): TokenUsage | null {
  if (!byModel) return usage ? toUsage(usage) : null;
  const models = Object.values(byModel);
  const sum = (field: keyof (typeof models)[number]): number =>
    models.reduce((total, model) => total + model[field], 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadInputTokens'),
    cacheWriteTokens: sum('cacheCreationInputTokens'),
  };
}

export function toCitation({ title, document_title, url, cited_text }: API.Citation): Citation {
  return { title: title ?? document_title ?? url ?? 'Source', url: url ?? null, citedText: cited_text ?? '' };
}

export function toRetry(line: SystemLineOf<'api_retry'>, now: number): RetryInfo {
  return {
    attempt: line.attempt,
    maxAttempts: line.max_retries,
    retryAt: now + Math.round(line.retry_delay_ms),
    reason: RETRY_REASONS.get(line.error) ?? (line.error_status === undefined ? 'connection' : 'unknown'),
    httpStatus: line.error_status ?? null,
  };
}

export function toRateLimit({ rate_limit_info: info }: LineOf<'rate_limit_event'>): RateLimitInfo {
  // Past the plan's limit, requests still go through while extra usage pays for them.
  const isExtraUsage = Boolean(info.isUsingOverage || (info.overageInUse && info.status !== 'rejected'));
  const isWarning = info.status === 'allowed_warning' || isExtraUsage;
  return {
    status: isWarning ? 'warning' : info.status === 'rejected' ? 'rejected' : 'allowed',
    window:
      info.rateLimitType
        ?.replace('five_hour', '5-hour')
        .replace('seven_day', 'weekly')
        .replaceAll('_', ' ') ?? null,
    resetsAt: info.resetsAt === undefined ? null : info.resetsAt * 1000,
    utilization: info.utilization ?? null,
    ...(isExtraUsage && { isExtraUsage }),
  };
}
