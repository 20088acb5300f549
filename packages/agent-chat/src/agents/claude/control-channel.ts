import type { AssistantError, JSONValue } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import type { Output } from './output.ts';
import type { LineOf } from './wire/line.ts';

/** Requests to the CLI, matched with its responses, and responses to its own. */
export class ControlChannel {
  readonly #output: Output;
  readonly #waiting = new Map<string, PromiseWithResolvers<JSONValue>>();
  #count = 0;
  #closedBy: AgentError | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  request(subtype: string, fields: object = {}): Promise<JSONValue> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    const id = `parley-${++this.#count}`;
    const response = Promise.withResolvers<JSONValue>();
    this.#waiting.set(id, response);
    this.#output.write({ type: 'control_request', request_id: id, request: { subtype, ...fields } });
    return response.promise;
  }

  received({ response: { request_id, response, error } }: LineOf<'control_response'>): void {
    const waiting = this.#waiting.get(request_id);
    this.#waiting.delete(request_id);
    if (error === undefined) waiting?.resolve(response ?? null);
    else waiting?.reject(new AgentError({ kind: 'refused', message: error }));
  }

  respond(requestID: string, response: object): void {
    this.#output.write({
      type: 'control_response',
      response: { subtype: 'success', request_id: requestID, response },
    });
  }

  decline(requestID: string, error: string): void {
    this.#output.write({
      type: 'control_response',
      response: { subtype: 'error', request_id: requestID, error },
    });
  }

  /** Fails every request, waiting or yet to be made. */
  close(reason: AssistantError): void {
    this.#closedBy ??= new AgentError(reason);
    for (const { reject } of this.#waiting.values()) reject(this.#closedBy);
    this.#waiting.clear();
  }
}
