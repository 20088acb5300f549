import { AgentError } from '@parley/agent-chat';
import type {
  Bridge,
  JSONOf,
  Payload,
  Push,
  RequestName,
  Response,
  Result,
  Workspace,
} from '../../preload/contract.ts';

const bridge = (globalThis as unknown as { parley: Bridge }).parley;

export const { isMac } = bridge;
export const pathOf = (file: File): string => bridge.pathOf(file);

/** Rejects with an `AgentError`. */
export async function request<Name extends RequestName>(
  name: Name,
  payload: Payload<Name>,
): Promise<Result<Name>> {
  return valueOf(await bridge.request(name, payload));
}

function valueOf<Value>(response: Response<Value>): Value {
  if ('error' in response) throw new AgentError(response.error);
  return response.value;
}

export const firstWorkspace = async (): Promise<Workspace> => parse(valueOf(await bridge.firstAnswer()));

// One listener on the bridge, because each push is copied once for every listener there.
const listeners = new Set<(push: Push) => void>();

/** Pushes wait until this is called, and then come in order. */
export function startHearing(): void {
  bridge.onPush((push) => {
    for (const listener of listeners) listener(push);
  });
}

export function onPush(listener: (push: Push) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const parse = <Value>(json: JSONOf<Value>): Value => JSON.parse(json) as Value;
