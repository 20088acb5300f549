import type { AssistantError, JSONValue } from '../../model/index.ts';
import type { Output } from '../common/output.ts';
import { RepliesAwaited } from '../common/replies-awaited.ts';
import type { LineOf } from './wire/line.ts';

/** Requests to the CLI, matched with its responses, and responses to its own. */
export class ControlChannel {
  readonly #output: Output;
  readonly #replies = new RepliesAwaited();

  constructor(output: Output) {
    this.#output = output;
  }

  request(subtype: string, fields: object = {}): Promise<JSONValue> {
    return this.#replies.request((id) =>
      this.#output.write({ type: 'control_request', request_id: id, request: { subtype, ...fields } }),
    );
  }

  received({ response: { request_id, response, error } }: LineOf<'control_response'>): void {
    this.#replies.settle(request_id, response, error);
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

  close(reason: AssistantError): void {
    this.#replies.close(reason);
  }
}
