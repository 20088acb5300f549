import type { AssistantError } from '../../model/index.ts';

export function errorKindOf(httpStatus: number | null | undefined): AssistantError['kind'] {
  if (httpStatus === 401) return 'signedOut';
  if (httpStatus === 402) return 'billing';
  if (httpStatus === 429) return 'rateLimit';
  return httpStatus && httpStatus >= 500 && httpStatus < 600 ? 'server' : 'other';
}
