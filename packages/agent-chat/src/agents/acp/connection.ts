import { client } from '@agentclientprotocol/sdk';
import type {
  AnyMessage,
  ClientContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { AssistantError } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import { errorKindOf } from '../common/errors.ts';
import { optional } from '../common/lenient.ts';
import { CLIENT_INFO } from '../common/offerings.ts';
import type { Output } from '../common/output.ts';

// Every JavaScript runtime has these, but TypeScript declares them only with the DOM or Node.
declare const ReadableStream: new (source: {
  start(controller: { enqueue(message: unknown): void }): void;
}) => never;
declare const WritableStream: new (sink: { write(message: AnyMessage): void }) => never;

export type PermissionHandler = (request: RequestPermissionRequest) => Promise<RequestPermissionResponse>;

const AUTH_REQUIRED = -32000;
const Failure = z.object({
  code: z.number(),
  message: z.string(),
  data: optional(z.object({ details: optional(z.string()) })),
});
const Wrapped = z.object({ error: z.object({ message: z.string() }) });

/** Agents pass on their service's status as the code, or only its words. */
function errorOf(thrown: unknown): unknown {
  const failure = Failure.safeParse(thrown).data;
  if (!failure) return thrown;
  const { code, data } = failure;
  const message = unwrapped(
    [failure.message.replace(/^Internal error(: |$)/, ''), data?.details].filter(Boolean).join(' ') ||
      failure.message,
  );
  const status =
    code > 0
      ? code
      : code === AUTH_REQUIRED || /API key|unauthori[sz]ed/i.test(message)
        ? 401
        : /rate.?limit|quota|too many requests/i.test(message)
          ? 429
          : null;
  return new AgentError({ kind: errorKindOf(status), message });
}

function unwrapped(message: string): string {
  try {
    return Wrapped.parse(JSON.parse(message)).error.message;
  } catch {
    return message;
  }
}

/** The SDK's client, on lines that Parley frames itself. */
export class AcpConnection {
  readonly #failure = Promise.withResolvers<never>();
  readonly #agent: ClientContext;
  #deliver = (_message: unknown): void => {};

  constructor(output: Output, askPermission: PermissionHandler) {
    const readable = new ReadableStream({
      start: (controller) => (this.#deliver = (message) => controller.enqueue(message)),
    });
    const writable = new WritableStream({ write: (message) => output.write(message) });
    this.#failure.promise.catch(() => {});
    this.#agent = client({ name: CLIENT_INFO.name })
      .onRequest('session/request_permission', ({ params }) => askPermission(params))
      .connect({ readable, writable }).agent;
  }

  received(message: unknown): void {
    this.#deliver(message);
  }

  async call<Result>(work: (agent: ClientContext) => Promise<Result>): Promise<Result> {
    return Promise.race([work(this.#agent), this.#failure.promise]).catch((error: unknown) =>
      Promise.reject(errorOf(error)),
    );
  }

  close(reason: AssistantError): void {
    this.#failure.reject(new AgentError(reason));
  }
}
