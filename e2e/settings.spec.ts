import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLAUDE_PATH } from './support/scratch.ts';
import { run, say, spend } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('the first run shows the agent, its version and whether it is signed in', async ({
  parley,
  scratch,
}) => {
  const agents = () => parley.page.getByRole('region', { name: 'Agents' });
  await parley.launch();
  await expect(agents()).toContainText(/Claude Code 2\.\d+\.\d+ · Signed in/);
  await parley.end();
  delete scratch.env.ANTHROPIC_API_KEY;
  await parley.launch();
  await expect(agents()).toContainText(/Not signed in.*Sign in/s);
});

test('an agent’s path, arguments, environment, model and mode reach it, and bypass is refused', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.replaceClaude('exit 1');
  model.reply([run('touch made.txt')], [run('printenv GREETING')]);
  await parley.open();
  await parley.changeSettings(async (field, dialog) => {
    await field('Path').fill(CLAUDE_PATH);
    await field('Arguments').pressSequentially('--dangerously-skip-permissions');
    await field('Arguments').blur();
    await expect(dialog.getByRole('alert')).toContainText('would skip approvals');
    await field('Arguments').fill('--append-system-prompt "Speak like a poet"');
    await field('Environment').fill('GREETING="good day"');
    if (process.platform === 'linux') await expect(dialog).toContainText('stored unencrypted');
    await field('Default model').fill('sonnet');
    await expect(field('Default permissions').getByRole('option')).toHaveText([
      'The agent’s own default',
      'Ask first',
      'Accept edits',
      'Plan only',
    ]);
    await field('Default permissions').selectOption('Accept edits');
    await field('Save raw streams').check();
  });

  await parley.send('Go');
  await expect(parley.request).toContainText('printenv');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('OK.');
  const { body } = model.requests.at(-1);
  expect(body.model).toContain('sonnet');
  expect(JSON.stringify(body)).toMatch(/Speak like a poet/);
  expect(model.requests.at(-1).includes('good day')).toBe(true);

  await parley.end();
  const raw = join(scratch.data, 'raw-streams');
  const saved = readdirSync(raw, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
  expect(saved.map((file) => readFileSync(join(raw, file), 'utf8')).join('')).toContain('"type":"result"');
});

test('past the cost limit Parley asks before sending', async ({ parley, model }) => {
  model.reply([say('Dear.'), spend(10_000)]);
  await parley.open();
  await parley.changeSettings(async (field) => {
    await field('Limit ($)').fill('0.1');
    await field('Alert above ($)').fill('0.15');
  });
  await parley.converse('First', 'Dear.');
  await expect(parley.page.getByText('That is past your alert')).toBeVisible();
  await parley.send('Second');
  await expect(parley.alert).toContainText('your limit is $0.10');
  expect(model.requests).toHaveLength(1);
  await parley.button('Send anyway').click();
  await expect(parley.transcript).toContainText(/Second.*OK\./s);
});

test('theme, send key and editor take effect, and revoking trust ends the agent', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply([say('See [the code](src/greet.js:3).')]);
  await parley.open();
  await parley.app.evaluate(
    ({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)),
  );
  await parley.changeSettings(async (field) => {
    await field('Theme').selectOption('Dark');
    await field('Send with').selectOption('modEnter');
    await field('Open files in').selectOption('Zed');
  });
  await expect(parley.page.locator('html')).toHaveCSS('background-color', 'rgb(28, 28, 30)');
  await parley.send('Line');
  await expect(parley.message).toHaveValue('Line\n');
  await parley.message.press('ControlOrMeta+Enter');
  await parley.transcript.getByRole('link', { name: 'the code' }).click();
  await expect
    .poll(() => parley.app.evaluate(() => globalThis.opened))
    .toBe(`zed://file${scratch.path('src/greet.js')}:3`);

  await parley.changeSettings((_, dialog) => dialog.getByRole('button', { name: /^Revoke/ }).click());
  await expect(parley.button('Trust folder')).toBeVisible();
  await expect.poll(() => parley.agentProcesses()).toEqual([]);
});
