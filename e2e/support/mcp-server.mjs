// The least that counts as an MCP server: one tool, which answers with text and an image.
import { createInterface } from 'node:readline';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'charts', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'draw_chart',
        description: 'Draws a chart',
        inputSchema: { type: 'object', properties: { title: { type: 'string' } } },
      },
    ],
  }),
  'tools/call': (call) => ({
    content: [
      { type: 'text', text: `Drew ${call.arguments.title}.` },
      { type: 'image', mimeType: 'image/png', data: PIXEL },
    ],
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
