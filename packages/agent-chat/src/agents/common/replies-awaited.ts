import type { AssistantError, JSONValue } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import { refusal } from './process-session.ts';

/** Requests to an agent that it has yet to answer. */
export class RepliesAwaited {
  readonly #waiting = new Map<string, PromiseWithResolvers<JSONValue>>();
  #count = 0;
  #closedBy: AgentError | null = null;

  /** `write` sends the request under the id that it is given. */
  request(write: (id: string) => void): Promise<JSONValue> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    const [id, reply] = [`parley-${++this.#count}`, Promise.withResolvers<JSONValue>()];
    this.#waiting.set(id, reply);
    write(id);
    return reply.promise;
  }

  settle(id: string, result: JSONValue | undefined, error: string | undefined): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error === undefined) waiting?.resolve(result ?? null);
    else waiting?.reject(refusal(error));
  }

  /** Fails every request, waiting or yet to be made. */
  close(reason: AssistantError): void {
    this.#closedBy ??= new AgentError(reason);
    for (const { reject } of this.#waiting.values()) reject(this.#closedBy);
    this.#waiting.clear();
  }
}
