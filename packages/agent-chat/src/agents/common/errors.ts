import type { AssistantError } from '../../model/index.ts';

const REFUSED_CONTENT = new Set([400, 413, 415, 422]);

export function errorKindOf(httpStatus: number | null | undefined): AssistantError['kind'] {
  if (httpStatus && REFUSED_CONTENT.has(httpStatus)) return 'badRequest';
  if (httpStatus === 401) return 'signedOut';
  if (httpStatus === 402) return 'billing';
  if (httpStatus === 429) return 'rateLimit';
  return httpStatus && httpStatus >= 500 && httpStatus < 600 ? 'server' : 'other';
}
