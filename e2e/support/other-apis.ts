// The model APIs of the other agents. Each request is read into the shape of the Messages API, so one script serves all.

import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Reply, Step } from './steps.ts';
import { paced } from './stream-reply.ts';

type Piece = { type: 'text' | 'thinking'; text: string } | Extract<Step, { type: 'tool' }>;

interface Api {
  readonly path: RegExp;
  read(body): object;
  /** Returns what to call with each piece of a reply, and with null at its end. */
  writer(send: (event: object) => void): (piece: Piece | null) => void;
}

const [INPUT_TOKENS, OUTPUT_TOKENS] = [1200, 80];
const newID = (): string => `id_${randomUUID().slice(0, 8)}`;
const message = (role: string, content) => ({
  role,
  content: typeof content === 'string' ? content : (content ?? []).map((part) => ({ ...part, type: 'text' })),
});

const namesOf = ({ type, name = type, tools }) => (tools ? tools.flatMap(namesOf) : [{ name }]);

function readItem(item) {
  if (item.type === 'message') return message(item.role, item.content);
  // A subagent's task is its prompt. A real service would have encrypted it.
  if (item.type === 'agent_message' && item.content[0].text.includes('NEW_TASK'))
    return message('user', item.content.at(-1).encrypted_content);
  return message(/^(function|custom_tool)_call$/.test(item.type) ? 'assistant' : 'tool', [item]);
}

/** A name can be "namespace::tool". Code mode's `exec` takes bare source in the place of JSON. */
function callItem({ name: fullName, input }) {
  const [name, namespace] = fullName.split('::').toReversed();
  return name === 'exec'
    ? { type: 'custom_tool_call', call_id: newID(), name, input: input.source }
    : { type: 'function_call', call_id: newID(), name, namespace, arguments: JSON.stringify(input) };
}

const responses: Api = {
  path: /\/responses$/,
  read: ({ input, tools = [], ...rest }) => ({
    ...rest,
    // Codex's own models get their tools as an item of the input.
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap(namesOf),
    messages: input.filter(({ type }) => type !== 'additional_tools').map(readItem),
    isSubagent: rest.client_metadata?.['x-openai-subagent'] === 'collab_spawn',
  }),
  writer(send) {
    let open: { type: string; id: string; text: string } | null = null;
    const itemOf = ({ type, id, text }) =>
      type === 'text'
        ? { type: 'message', id, role: 'assistant', content: text ? [{ type: 'output_text', text }] : [] }
        : { type: 'reasoning', id, summary: text ? [{ type: 'summary_text', text }] : [] };
    return (piece) => {
      if (open && open.type !== piece?.type) {
        send({ type: 'response.output_item.done', item: itemOf(open) });
        open = null;
      }
      if (!piece) {
        const usage = {
          input_tokens: INPUT_TOKENS,
          output_tokens: OUTPUT_TOKENS,
          total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
        };
        return send({ type: 'response.completed', response: { id: newID(), usage } });
      }
      if (piece.type === 'tool') return send({ type: 'response.output_item.done', item: callItem(piece) });
      if (!open)
        send({
          type: 'response.output_item.added',
          item: itemOf((open = { type: piece.type, id: newID(), text: '' })),
        });
      open.text += piece.text;
      send({
        type: `response.${piece.type === 'text' ? 'output' : 'reasoning_summary'}_text.delta`,
        item_id: open.id,
        summary_index: 0,
        delta: piece.text,
      });
    };
  },
};

const gemini: Api = {
  path: /:streamGenerateContent$/,
  read: ({ contents, systemInstruction, tools = [] }) => ({
    model: 'gemini',
    system: systemInstruction,
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    messages: contents.map(({ role, parts }) => message(role === 'model' ? 'assistant' : role, parts)),
  }),
  writer: (send) => (piece) => {
    const part =
      piece?.type === 'tool'
        ? { functionCall: { name: piece.name, args: piece.input } }
        : { text: piece?.text ?? '', ...(piece?.type === 'thinking' && { thought: true }) };
    const usageMetadata = {
      promptTokenCount: INPUT_TOKENS,
      candidatesTokenCount: OUTPUT_TOKENS,
      totalTokenCount: INPUT_TOKENS + OUTPUT_TOKENS,
    };
    send({
      candidates: [{ content: { role: 'model', parts: [part] }, ...(!piece && { finishReason: 'STOP' }) }],
      ...(!piece && { usageMetadata }),
    });
  },
};

const chatCompletions: Api = {
  path: /\/chat\/completions$/,
  read: ({ model, messages, tools = [] }) => ({
    model,
    tools: tools.map((tool) => tool.function),
    messages: messages.map(({ role, content }) => message(role, content)),
  }),
  writer(send) {
    let calls = 0;
    const sendDelta = (delta: object, more = {}, usage?: object) =>
      send({ id: 'reply', choices: [{ index: 0, delta, ...more }], usage });
    return (piece) => {
      if (!piece)
        sendDelta(
          {},
          { finish_reason: calls > 0 ? 'tool_calls' : 'stop' },
          { prompt_tokens: INPUT_TOKENS, completion_tokens: OUTPUT_TOKENS },
        );
      else if (piece.type !== 'tool')
        sendDelta({ [piece.type === 'text' ? 'content' : 'reasoning_content']: piece.text });
      else
        sendDelta({
          tool_calls: [
            {
              index: calls++,
              id: newID(),
              type: 'function',
              function: { name: piece.name, arguments: JSON.stringify(piece.input) },
            },
          ],
        });
    };
  },
};

export const otherApiAt = (path: string): Api | undefined =>
  [responses, gemini, chatCompletions].find((api) => api.path.test(path));

export async function streamOtherReply(api: Api, reply: Reply, response: ServerResponse): Promise<void> {
  const write = api.writer((event) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  });
  for await (const step of reply) {
    if (step.type === 'text' || step.type === 'thinking')
      for await (const text of paced(step.text, step.pace)) write({ type: step.type, text });
    else if (step.type === 'tool') write(step);
    else if (step.type === 'wait') await step.until();
    else if (step.type === 'fail')
      return void response
        .writeHead(step.status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { code: step.status, message: step.message } }));
    else throw new Error(`Only the Messages API has the step ${step.type}.`);
  }
  write(null);
  response.end();
}
