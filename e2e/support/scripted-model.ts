import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ModelRequest } from './model-request.ts';
import { type Reply, say } from './steps.ts';
import { streamReply } from './stream-reply.ts';

export type Script = (request: ModelRequest) => Reply;

/** A stand-in for the Messages API on loopback. The CLI that talks to it is the real one. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** Answers whatever the queue does not. */
  script: Script = () => [say('OK.')];

  readonly #queue: Reply[] = [];
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error: unknown) => {
      if (!request.readableAborted) console.error('The model script failed:', error);
      response.destroy();
    });
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Sets the replies to the next requests, one each. */
  reply(...replies: Reply[]): void {
    this.#queue.push(...replies);
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
    const request = new ModelRequest(await json(incoming));
    if (request.isHousekeeping) return streamReply([say('OK.')], request, response);
    this.requests.push(request);
    await streamReply(this.#queue.shift() ?? this.script(request), request, response);
  }
}
