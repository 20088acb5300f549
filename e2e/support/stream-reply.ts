import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest } from './model-request.ts';
import type { Pace, Reply } from './steps.ts';

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const USAGE = { input_tokens: 1000, cache_creation_input_tokens: 200, cache_read_input_tokens: 3000 };

const newID = (prefix: string): string => `${prefix}_${randomUUID().slice(0, 8)}`;

/** Keeps to the schedule as a whole, so that a late timer does not slow the rest. */
export async function* paced(text: string, pace: Pace | undefined): AsyncGenerator<string> {
  if (!pace) return yield text;
  const characters = Array.from(text);
  const start = performance.now();
  for (let sent = 0; sent < characters.length; sent += pace.characters) {
    const wait = start + (sent / pace.characters) * pace.intervalMs - performance.now();
    if (wait > 0) await sleep(wait);
    pace.onSent?.(sent + pace.characters);
    yield characters.slice(sent, sent + pace.characters).join('');
  }
}

/** Plays a reply as server-sent events. */
export async function streamReply(
  reply: Reply,
  request: ModelRequest,
  response: ServerResponse,
): Promise<void> {
  let index = -1;
  let openBlock: string | null = null;
  let stopReason = 'end_turn';
  let outputTokens = 50;
  const verdicts: Record<string, object> = {};

  function send(type: string, fields: object = {}): void {
    if (!response.headersSent) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const usage = { ...USAGE, output_tokens: 1 };
      send('message_start', {
        message: {
          id: newID('msg'),
          type: 'message',
          role: 'assistant',
          model: request.body.model,
          content: [],
          usage,
        },
      });
    }
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  }
  const sendDelta = (delta: object): void => send('content_block_delta', { index, delta });
  function closeBlock(): void {
    if (openBlock === 'thinking') sendDelta({ type: 'signature_delta', signature: 'c2NyaXB0ZWQ=' });
    if (openBlock) send('content_block_stop', { index });
    openBlock = null;
  }
  function startBlock(block: { type: string } & Record<string, unknown>): void {
    closeBlock();
    openBlock = block.type;
    send('content_block_start', { index: ++index, content_block: block });
  }
  async function sendPaced(text: string, pace: Pace | undefined, type: string, field: string): Promise<void> {
    for await (const piece of paced(text, pace)) {
      if (response.destroyed) return;
      sendDelta({ type, [field]: piece });
    }
  }

  for await (const step of reply) {
    if (response.destroyed) return;
    switch (step.type) {
      case 'text':
      case 'thinking':
        if (openBlock !== step.type) startBlock({ type: step.type, [step.type]: '' });
        await sendPaced(step.text, step.pace, `${step.type}_delta`, step.type);
        break;
      case 'tool': {
        const id = newID('toolu');
        verdicts[id] = { type: 'evaluated', outcome: 'not_flagged' };
        startBlock({ type: 'tool_use', id, name: step.name, input: {} });
        await sendPaced(JSON.stringify(step.input), step.pace, 'input_json_delta', 'partial_json');
        closeBlock();
        stopReason = 'tool_use';
        break;
      }
      case 'block':
        startBlock(step.block);
        closeBlock();
        break;
      case 'cite':
        sendDelta({
          type: 'citations_delta',
          citation: {
            type: 'web_search_result_location',
            title: step.title,
            url: step.url,
            cited_text: 'A quotation',
            encrypted_index: '',
          },
        });
        closeBlock();
        break;
      case 'wait':
        await step.until();
        break;
      case 'spend':
        ({ outputTokens } = step);
        break;
      case 'runOutOfTokens':
        stopReason = 'max_tokens';
        break;
      case 'hangUp':
        return void response.socket?.end();
      case 'fail': {
        const error = { type: ERROR_TYPES[step.status] ?? 'api_error', message: step.message };
        return void response
          .writeHead(step.status, { 'content-type': 'application/json' })
          .end(JSON.stringify({ type: 'error', error }));
      }
    }
  }
  closeBlock();
  // Where Claude Code asks for the service's safety check, every call passes it.
  const checks = [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses: verdicts } }];
  send('message_delta', {
    delta: { stop_reason: stopReason, ...('safeguards' in request.body && { safeguard_results: checks }) },
    usage: { ...USAGE, output_tokens: outputTokens },
  });
  send('message_stop');
  response.end();
}
