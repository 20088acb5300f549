import { z } from 'zod';
import type { AssistantError, RetryReason } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import { errorKindOf } from '../common/errors.ts';
import { optional } from '../common/lenient.ts';

const AUTH_REQUIRED = -32000;
export const RESOURCE_NOT_FOUND = -32002;

const Failure = z.object({
  code: z.number(),
  message: z.string(),
  data: optional(z.object({ details: optional(z.string()) })),
});
const Wrapped = z.object({ error: z.object({ message: z.string() }) });

/** The agent's answer to a request was an error. */
export class AcpError extends AgentError {
  readonly code: number;

  constructor(reason: AssistantError, code: number) {
    super(reason);
    this.code = code;
  }
}

/** For an error of which only the words are known. */
export function statusInWords(text: string): number | null {
  const stated = /(?:"code":|\bstatus(?: code)?:?|\bHTTP) ?([45]\d\d)\b/i.exec(text)?.[1];
  if (stated) return Number(stated);
  if (/API key|unauthori[sz]ed/i.test(text)) return 401;
  return /rate.?limit|quota|too many requests/i.test(text) ? 429 : null;
}

export function retryReasonOf(status: number | null): RetryReason {
  if (status === 429) return 'rateLimit';
  if (status === 503 || status === 529) return 'overloaded';
  return status && status >= 500 ? 'serverError' : 'unknown';
}

/** Agents pass on their service's status as the code, or only its words. */
export function errorOf(thrown: unknown): unknown {
  const failure = Failure.safeParse(thrown).data;
  if (!failure) return thrown;
  const { code, data } = failure;
  const text =
    [failure.message.replace(/^Internal error(: |$)/, ''), data?.details].filter(Boolean).join(' ') ||
    failure.message;
  const status = code > 0 ? code : code === AUTH_REQUIRED ? 401 : statusInWords(text);
  return new AcpError({ kind: errorKindOf(status), message: unwrapped(text) }, code);
}

function unwrapped(message: string): string {
  try {
    return Wrapped.parse(JSON.parse(message)).error.message;
  } catch {
    return message;
  }
}
