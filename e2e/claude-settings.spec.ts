import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

function writeUserFile(scratch, name, value) {
  mkdirSync(scratch.claudeFolder, { recursive: true });
  writeFileSync(join(scratch.claudeFolder, name), typeof value === 'string' ? value : JSON.stringify(value));
}

test('a chat starts in the user’s own mode and model, and Plan only asks before a command', async ({
  parley,
  model,
  scratch,
}) => {
  writeUserFile(scratch, 'settings.json', { model: 'sonnet', permissions: { defaultMode: 'plan' } });
  model.reply([run('touch first'), run('touch second')]);
  await parley.open();
  await expect(parley.option('Permissions')).toHaveValue('plan');
  await expect(parley.option('Model').locator(':checked')).toHaveText('Sonnet (default)');
  await parley.send('Go');
  await expect(parley.request).toContainText('touch first');
  expect(existsSync(scratch.path('first'))).toBe(false);
  expect(model.requests[0].body.model).toContain('sonnet');
});

test('the model that is shown answers in Plan only too', async ({ parley, model, scratch }) => {
  writeUserFile(scratch, 'settings.json', { model: 'haiku', permissions: { defaultMode: 'plan' } });
  model.script = ({ body, prompt }) => [say(`${prompt} by ${body.model}`)];
  await parley.open();
  await parley.converse('First', 'First by claude-haiku');
  for (const [choice, name] of [
    ['opus', 'opus'],
    ['default', 'haiku'],
  ]) {
    await parley.option('Model').selectOption(choice);
    await expect(parley.option('Model')).toHaveValue(choice);
    await parley.converse(choice, `${choice} by claude-${name}`);
  }
});

for (const when of ['before', 'during'])
  test(`a settings file that breaks ${when} a chat stops every tool until the user has gone on`, async ({
    parley,
    model,
    scratch,
  }) => {
    const breakSettings = () =>
      writeUserFile(scratch, 'settings.json', '{"permissions":{"deny":["Read(./.env)",]}}');
    const read = [callTool('Read', { file_path: scratch.path('.env') })];
    scratch.write('.env', 'SECRET=heliotrope\n');
    if (when === 'before') breakSettings();
    await parley.open();
    if (when === 'during') {
      await parley.converse('Hello', 'OK.');
      breakSettings();
    }
    model.reply(read, [say('First try.')], read, [say('Second try.')]);
    await parley.converse('Go', 'First try.');
    expect(model.requests.at(-1).includes('heliotrope')).toBe(false);
    expect(model.requests.at(-1).includes('No tool runs in this turn')).toBe(true);
    await expect(parley.page.getByText(/settings\.json \(Invalid or malformed JSON\)/).first()).toBeVisible();
    await parley.converse('Go on anyway', 'Second try.');
    expect(model.requests.at(-1).includes('heliotrope')).toBe(true);
  });

test('a key that the user refused does not pay, even from their settings file', async ({
  parley,
  scratch,
}) => {
  const login = {
    accessToken: 'dummy',
    expiresAt: Date.now() + 9e9,
    scopes: ['user:inference'],
    subscriptionType: 'max',
  };
  writeUserFile(scratch, '.credentials.json', { claudeAiOauth: login });
  writeUserFile(scratch, 'settings.json', { env: { ANTHROPIC_API_KEY: 'dummy' } });
  writeUserFile(scratch, '../.claude.json', { customApiKeyResponses: { rejected: ['dummy'] } });
  await parley.open();
  await parley.converse('Hello', 'OK.');
  await expect(parley.status).toContainText('Claude Max');
});

test('a deny rule with a typo is named, and no tool runs before the user has seen that', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write(
    '.claude/settings.json',
    JSON.stringify({ permissions: { deny: ['Read(./.env', 'Task', 'Bash(rm:*)'] } }),
  );
  scratch.write('.env', 'SECRET=heliotrope\n');
  model.reply([callTool('Read', { file_path: scratch.path('.env') })]);
  await parley.open();
  await parley.converse('Go', 'OK.');
  await expect(
    parley.page.getByRole('status').filter({ hasText: 'skipped the rule “Read(./.env”' }),
  ).toBeVisible();
  expect(model.requests.at(-1).includes('heliotrope')).toBe(false);
});

test('a message queued before a settings file broke does not go on without that file', async ({
  parley,
  model,
  scratch,
}) => {
  const firstTurn = gate();
  model.reply([firstTurn, say('One.')], [say('Two.')]);
  await parley.open();
  await parley.send('First');
  await expect.poll(() => model.requests.length).toBe(1);
  await parley.send('Second');
  await parley.send('Third');
  writeUserFile(scratch, 'settings.json', '{"permissions":{"deny":["Read(./.env)",]}}');
  firstTurn.open();
  await expect(parley.transcript).toContainText('Two.');
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText(/Paused/);
  expect(model.requests).toHaveLength(2);
});

test('Plan only holds for a subagent that has a looser mode of its own', async ({
  parley,
  model,
  scratch,
}) => {
  writeUserFile(scratch, 'settings.json', { permissions: { defaultMode: 'plan' } });
  scratch.write(
    '.claude/agents/writer.md',
    '---\nname: writer\ndescription: Writes\npermissionMode: acceptEdits\n---\nWrite.\n',
  );
  model.reply(
    [
      callTool('Agent', {
        description: 'Write',
        prompt: 'Write it',
        subagent_type: 'writer',
        run_in_background: false,
      }),
    ],
    [callTool('Write', { file_path: scratch.path('made.txt'), content: 'x' })],
    [say('Could not.')],
    [callTool('EnterWorktree', {})],
  );
  await parley.open();
  await parley.send('Plan it');
  await expect(parley.request).toContainText('Plan only asks every time');
  expect(model.requests[2].includes('Plan mode is on')).toBe(true);
  expect(existsSync(scratch.path('made.txt'))).toBe(false);
});

test('a turn that fails after a reply shows the reason, and the reply only once', async ({
  parley,
  model,
}) => {
  model.reply([say('Here is my answer.'), run('ls')]);
  await parley.open();
  await parley.changeSettings((field) => field('Arguments').fill('--max-turns 1'));
  await parley.send('Go');
  await expect(parley.alert).toContainText('maximum number of turns');
  await expect(parley.transcript.getByText('Here is my answer.')).toHaveCount(1);
});
