import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SavedTranscript } from './support/saved-transcript.ts';
import { CLAUDE_PATH } from './support/scratch.ts';
import { run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a conversation goes from chat to the CLI’s own UI and back, with every turn shown once', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.skipOnboarding();
  model.script = ({ prompt, step }) =>
    prompt === 'second' && step === 0 ? [run('echo from-the-terminal')] : [say(`Answer to ${prompt}.`)];
  await parley.open();
  await parley.converse('first', 'Answer to first.');

  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await expect(parley.screen).toContainText('Answer to first.');
  expect(await parley.cliPIDs()).toEqual([]);
  await parley.typeInTerminal('second');
  await expect(parley.screen).toContainText('Answer to second.');

  await parley.page.reload();
  await expect(parley.screen).toContainText('Answer to second.');

  await parley.page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(parley.button(/^Ran echo from-the-terminal/)).toBeVisible();
  expect(await parley.agentProcesses()).toEqual([]);
  await parley.converse('third', 'Answer to third.');
  expect(model.requests.at(-1).userTexts).toEqual(['first', 'second', 'third']);

  const whole = ['first', 'second', 'third'].flatMap((prompt) => [prompt, `Answer to ${prompt}.`]);
  await expect(parley.words).toHaveText(whole);
  await parley.restart();
  await parley.converse('fourth', 'Answer to fourth.');
  await expect(parley.words).toHaveText([...whole, 'fourth', 'Answer to fourth.']);
  await expect(parley.chats.getByRole('button', { name: 'first' })).toHaveCount(1);
});

test('an imported chat opens as a terminal in a copy, and leaving the CLI brings the chat back', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.skipOnboarding();
  const path = new SavedTranscript(scratch.project)
    .user('Old question')
    .reply('Old answer.')
    .save(scratch.claudeFolder);
  const original = readFileSync(path);
  model.reply([say('New answer.')]);
  await parley.open();
  await parley.chats.getByRole('button', { name: 'Old question' }).click();
  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await expect(parley.screen).toContainText('Old answer.');
  await parley.typeInTerminal('New question');
  await expect(parley.screen).toContainText('New answer.');
  await parley.typeInTerminal('/exit');

  await expect(parley.words).toContainText(['Old question', 'Old answer.', 'New question', 'New answer.']);
  await expect(parley.transcript.getByText('Old answer.')).toHaveCount(1);
  await expect(parley.chats.getByRole('button', { name: 'Old question' })).toHaveCount(1);
  expect(readFileSync(path).equals(original)).toBe(true);
});

test('after /clear in the CLI’s UI, going back asks about the new session’s work, and shows its chat', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.skipOnboarding();
  model.reply([say('One.')], [run('tail -f README.md')]);
  await parley.open();
  await parley.converse('first', 'One.');
  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await expect(parley.screen).toContainText('One.');
  await parley.typeInTerminal('/clear');
  await expect(parley.screen).not.toContainText('One.');
  await parley.typeInTerminal('afresh');
  await expect(parley.chats).toContainText('afresh');
  await expect(parley.screen).toContainText('tail -f');

  await parley.page.keyboard.press('ControlOrMeta+Shift+D');
  await parley.button('End it and open as chat').click();
  await expect(parley.words).toHaveText(['/clear', 'afresh']);
  await expect(parley.spinners).toHaveCount(0);
});

test('a turn that a script adds while the agent is idle shows at once, and the agent knows it', async ({
  parley,
  model,
  scratch,
}) => {
  model.script = ({ prompt }) => [say(`Answer to ${prompt}.`)];
  await parley.open();
  await parley.converse('first', 'Answer to first.');
  const [id] = readdirSync(join(scratch.claudeFolder, 'projects'), { recursive: true }).flatMap(
    (name) => /([\w-]+)\.jsonl$/.exec(name)?.[1] ?? [],
  );
  const script = promisify(execFile)(CLAUDE_PATH, ['-p', '--resume', id, 'second'], {
    cwd: scratch.project,
    env: scratch.env,
  });
  script.child.stdin.end();
  await script;
  await expect(parley.transcript).toContainText('Answer to second.');
  await parley.converse('third', 'Answer to third.');
  expect(model.requests.at(-1).userTexts).toEqual(['first', 'second', 'third']);
  await expect(parley.words).toHaveCount(6);
});

test('a chat whose session the CLI has deleted opens as a fresh terminal, and says so', async ({
  parley,
  scratch,
}) => {
  scratch.skipOnboarding();
  const path = new SavedTranscript(scratch.project)
    .user('Old question')
    .reply('Old answer.')
    .save(scratch.claudeFolder);
  await parley.open();
  await parley.chats.getByRole('button', { name: 'Old question' }).click();
  rmSync(path);
  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await expect(parley.screen).toContainText('Claude Code');
  await parley.page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(parley.transcript).toContainText('no longer has this conversation');
});

test('switching asks first if it would end a background task', async ({ parley, model, scratch }) => {
  scratch.skipOnboarding();
  model.reply([run('sleep 600', { run_in_background: true })], [say('Launched.')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.status).toContainText('1 background task');

  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await parley.button('Cancel').click();
  expect(await parley.agentProcesses(/^sleep 600/)).toHaveLength(1);

  await parley.page.keyboard.press('ControlOrMeta+Shift+T');
  await parley.button('End it and open as terminal').click();
  await expect(parley.screen).toContainText('Launched.');
  expect(await parley.agentProcesses(/^sleep 600/)).toEqual([]);
});

test('the shell runs in the chat’s folder, goes on while hidden, and takes a flood', async ({
  parley,
  scratch,
}) => {
  delete scratch.env.LANG;
  await parley.open();
  await parley.page.keyboard.press('ControlOrMeta+t');
  await expect(parley.screen).toContainText(/[#$] /);
  await parley.typeInTerminal('pwd >where; echo 世界$((6*7))');
  await expect(parley.screen).toContainText('世界42');
  expect(readFileSync(scratch.path('where'), 'utf8')).toBe(`${scratch.project}\n`);

  await parley.page.keyboard.press('ControlOrMeta+t');
  await expect(parley.message).toBeFocused();
  await parley.page.keyboard.press('ControlOrMeta+t');
  await expect(parley.screen).toContainText('世界42');

  await parley.typeInTerminal('seq 400000; sleep 600');
  await expect(parley.screen).toContainText('399999');
  await parley.button('End the shell').click();
  await expect(parley.screen).toHaveCount(0);
  expect(await parley.agentProcesses(/^sleep 600/)).toEqual([]);
});

test('signing in happens in a terminal, from the signed-out screen', async ({ parley, scratch }) => {
  // The real command opens a browser and calls its maker's service.
  const token = join(scratch.home, 'token');
  scratch.replaceClaude(`case "$*" in
    'auth login') [ -t 0 ] && printf 'Paste the code: ' && read code && echo "$code" >'${token}';;
    'auth status') [ -f '${token}' ] && echo '{"loggedIn": true}' || echo '{"loggedIn": false}';;
    *) echo 2.1.358;;
  esac`);
  await parley.launch();
  await parley.button('Sign in').click();
  await expect(parley.screen).toContainText('Paste the code:');
  await parley.typeInTerminal('abc123');
  await expect(parley.page.getByRole('region', { name: 'Agents' })).toContainText('Signed in');
  expect(readFileSync(token, 'utf8')).toBe('abc123\n');
});
