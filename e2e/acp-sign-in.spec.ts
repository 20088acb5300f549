import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/test.ts';

/** A terminal method leaves a file. The other lasts only as long as the process. */
const agentWith = (methods) => `import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const token = process.env.HOME + '/token';
if (process.argv.includes('--login')) process.exit(void writeFileSync(token, ''));
let isSignedIn = existsSync(token);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  isSignedIn ||= method === 'authenticate' && params.methodId === 'mine';
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Welcome.' } };
  if (method === 'session/prompt') send({ method: 'session/update', params: { sessionId: 's', update } });
  if (method !== 'initialize' && !isSignedIn) send({ id, error: { code: -32000, message: 'Authentication required' } });
  else send({ id, result: { protocolVersion: 1, authMethods: ${JSON.stringify(methods)}, sessionId: 's' } });
}`;

const other = { id: 'work', name: 'Work account', description: 'Billed to your company' };

for (const method of [{ type: 'terminal', args: ['--login'] }, { type: 'agent' }])
  test(`Sign in works for an ACP agent whose method is of type ${method.type}`, async ({
    parley,
    scratch,
  }) => {
    scratch.write('agent.mjs', agentWith([other, { id: 'mine', name: 'My account', ...method }]));
    await parley.open();
    await parley.changeSettings(async (field) => {
      await field('Settings for').selectOption('ACP agent');
      await field('Path').fill(process.execPath);
      await field('Arguments').fill(scratch.path('agent.mjs'));
    });
    await parley.page.getByRole('radio', { name: 'ACP agent' }).click();
    await parley.button('Sign in').click();
    await expect(parley.button(/Billed to your company/)).toBeVisible();
    await parley.button('My account').click();
    if (method.type === 'agent') await expect(parley.page.getByText('Signed in.')).toBeVisible();
    else {
      await expect.poll(() => existsSync(join(scratch.home, 'token'))).toBe(true);
      await expect(parley.page.getByRole('dialog')).toBeHidden();
    }
    await parley.converse('Hello', 'Welcome.');
  });
