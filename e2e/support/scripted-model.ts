import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ModelRequest } from './model-request.ts';
import { otherApiAt, streamOtherReply } from './other-apis.ts';
import { type Reply, say } from './steps.ts';
import { streamReply } from './stream-reply.ts';

export type Script = (request: ModelRequest) => Reply;

/** A stand-in for a model's API on loopback. The CLI that talks to it is the real one. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** Answers whatever the queue does not. */
  script: Script = () => [say('OK.')];
  /** Sent with every reply. */
  headers: Record<string, string> = {};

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
    const [path = ''] = incoming.url?.split('?') ?? [];
    if (path.endsWith(':generateContent')) return this.#route(await json(incoming), response);
    const api = otherApiAt(path);
    if (!api && path !== '/v1/messages') return void response.writeHead(404).end();
    const body = await json(incoming);
    const request = new ModelRequest(api ? api.read(body) : body);
    if (!request.isHousekeeping) this.requests.push(request);
    const reply = request.isHousekeeping ? [say('OK.')] : (this.#queue.shift() ?? this.script(request));
    for (const [name, value] of Object.entries(this.headers)) response.setHeader(name, value);
    await (api ? streamOtherReply(api, reply, response) : streamReply(reply, request, response));
  }

  /** On its default model, Gemini CLI first asks a small model which model should take the prompt. */
  #route(body: unknown, response: ServerResponse): void {
    if (!JSON.stringify(body).includes('complexity_score')) return void response.writeHead(404).end();
    const text = JSON.stringify({ complexity_reasoning: 'It is hard.', complexity_score: 100 });
    const candidates = [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }];
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ candidates }));
  }
}
