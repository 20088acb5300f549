import { client } from '@agentclientprotocol/sdk';
import type {
  AnyMessage,
  ClientContext,
  InitializeResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import type { AssistantError } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import { CLIENT_INFO } from '../common/offerings.ts';
import { refusal } from '../common/process-session.ts';
import { errorOf } from './errors.ts';

// Every JavaScript runtime has these, but TypeScript declares them only with the DOM or Node.
declare const ReadableStream: new (source: {
  start(controller: { enqueue(message: unknown): void }): void;
}) => never;
declare const WritableStream: new (sink: { write(message: AnyMessage): void }) => never;

export type PermissionHandler = (request: RequestPermissionRequest) => Promise<RequestPermissionResponse>;

const PROTOCOL_VERSION = 1;

/** The SDK's client, on lines that Parley frames itself. */
export class AcpConnection {
  readonly #failure = Promise.withResolvers<never>();
  readonly #agent: ClientContext;
  #deliver = (_message: unknown): void => {};

  constructor(write: (message: AnyMessage) => void, askPermission: PermissionHandler) {
    const readable = new ReadableStream({
      start: (controller) => (this.#deliver = (message) => controller.enqueue(message)),
    });
    const writable = new WritableStream({ write });
    this.#failure.promise.catch(() => {});
    this.#agent = client({ name: CLIENT_INFO.name })
      .onRequest('session/request_permission', ({ params }) => askPermission(params))
      .connect({ readable, writable }).agent;
  }

  received(message: unknown): void {
    this.#deliver(message);
  }

  async initialize(agentName: string, minimumVersion = '0'): Promise<InitializeResponse> {
    const answer = await this.#call<InitializeResponse>((agent) =>
      agent.request('initialize', {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: { auth: { terminal: true }, session: { compaction: {}, notices: {} } },
        clientInfo: CLIENT_INFO,
      }),
    );
    // A preview build calls itself 0.0.0.
    const version = /^(?!0\.0\.0)\d+\.\d+\.\d+/.exec(answer.agentInfo?.version ?? '')?.[0];
    if (version && version.localeCompare(minimumVersion, 'en', { numeric: true }) < 0) {
      const message = `${agentName} ${version} is too old: Parley needs ${minimumVersion} or later.`;
      throw new AgentError({ kind: 'tooOld', message });
    }
    if (answer.protocolVersion === PROTOCOL_VERSION) return answer;
    throw refusal(
      `${agentName} speaks version ${answer.protocolVersion} of ACP, and Parley speaks version ${PROTOCOL_VERSION}.`,
    );
  }

  request(method: string, params: object): Promise<unknown> {
    return this.#call((agent) => agent.request(method, params));
  }

  cancel(sessionId: string): Promise<void> {
    return this.#call((agent) => agent.notify('session/cancel', { sessionId }));
  }

  async #call<Result>(work: (agent: ClientContext) => Promise<Result>): Promise<Result> {
    return Promise.race([work(this.#agent), this.#failure.promise]).catch((error: unknown) =>
      Promise.reject(errorOf(error)),
    );
  }

  close(reason: AssistantError): void {
    this.#failure.reject(new AgentError(reason));
  }
}
