import { toAssistantError } from '@parley/agent-chat';
import type { Payload, RequestName } from '../../preload/contract.ts';
import { showToast } from '../ui/toasts.tsx';
import { request } from './bridge.ts';

export const reportFailure = (error: unknown): void => showToast({ text: toAssistantError(error).message });

/** A request whose only news would be its failure. */
export function tell<Name extends RequestName>(name: Name, payload: Payload<Name>): void {
  request(name, payload).catch(reportFailure);
}
