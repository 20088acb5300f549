import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLAUDE_PATH } from './support/scratch.ts';
import { fail, run } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const REAL_CLI = `exec '${CLAUDE_PATH}' "$@"`;

const CAUSES = {
  'not installed': [null, /Agent not found.*npm install -g/s],
  'too old by its version': ['echo "1.0.9 (Claude Code)"', /1\.0\.9 is too old.*claude update/s],
  'too old by its flags': [
    `echo "error: unknown option '--forward-subagent-text'" >&2; exit 1`,
    /needs an update.*--forward-subagent-text/s,
  ],
  'crashing at start': [
    'echo "settings.json is not valid" >&2; exit 7',
    /exited with code 7.*settings\.json is not valid/s,
  ],
};

for (const [cause, [script, message]] of Object.entries(CAUSES)) {
  test(`an agent that is ${cause} is named as such, the draft stays, and it works once mended`, async ({
    parley,
    scratch,
  }) => {
    scratch.replaceClaude(script);
    scratch.setPath([scratch.bin]);
    symlinkSync('/usr/bin/env', join(scratch.bin, 'env'));
    await parley.open();
    await expect(parley.alert).toContainText(message);

    await parley.send('My prompt');
    await expect(parley.alert).toContainText(message);
    await expect(parley.message).toHaveValue('My prompt');
    await expect(parley.spinners).toHaveCount(0);

    scratch.replaceClaude(REAL_CLI);
    await parley.button('Try again').click();
    await expect(parley.alert).toHaveCount(0);
    await parley.message.press('Enter');
    await expect(parley.transcript).toContainText('OK.');
  });
}

test('a prompt whose agent fails to start after the user has left is kept, and the chat says so', async ({
  parley,
  scratch,
}) => {
  const go = join(scratch.root, 'go');
  scratch.replaceClaude(
    `[ "$1" = -p ] || exit; while [ ! -e '${go}' ]; do sleep 0.1; done; echo 'No luck' >&2; exit 1`,
  );
  await parley.open();
  await parley.send('Precious words');
  await expect(parley.status).toContainText('Starting the agent');
  await parley.newChat();
  await expect(parley.chats.getByRole('button', { name: /^New chat/ })).toHaveCount(2);
  writeFileSync(go, '');
  await parley.chats.getByRole('button', { name: 'New chat Failed' }).click();
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('Precious words');
  await expect(parley.alert).toContainText('No luck');

  scratch.replaceClaude(REAL_CLI);
  await parley.button('Try again').click();
  await expect(parley.transcript).toContainText(/Precious words.*OK\./s);
});

test('a signed-out agent says how to sign in', async ({ parley, scratch }) => {
  delete scratch.env.ANTHROPIC_API_KEY;
  await parley.open();
  await parley.send('Hello');
  await expect(parley.alert).toContainText(/Not signed in.*Sign in/s);
  await expect(parley.transcript).toContainText('Hello');
  await expect(parley.spinners).toHaveCount(0);
});

test('an API error that the CLI calls a success is a failure, and can be tried again', async ({
  parley,
  model,
}) => {
  model.reply([fail(400, 'Your credit balance is too low to access the API.')]);
  await parley.open();
  await parley.send('Hello');
  await expect(parley.alert).toContainText('Credit balance is too low');
  await expect(parley.status).toContainText('Failed');
  await parley.button('Try again').click();
  await expect(parley.transcript).toContainText('OK.');
});

test('a folder that has gone is named, and the chat goes on when it is back', async ({ parley, scratch }) => {
  await parley.open();
  await parley.converse('First', 'OK.');
  renameSync(scratch.project, `${scratch.project}-moved`);
  await parley.send('Second');
  await expect(parley.alert).toContainText(`${scratch.project} no longer exists`);
  await expect(parley.message).toHaveValue('Second');

  renameSync(`${scratch.project}-moved`, scratch.project);
  await parley.message.press('Enter');
  await expect(parley.transcript.getByText('OK.')).toHaveCount(2);
});

test('an argument that is no folder or transcript is named', async ({ parley, scratch }) => {
  await parley.launch(scratch.path('README.md'));
  await expect(parley.page.getByText('README.md is not a transcript')).toBeVisible();
});

test('an agent that only a slow, noisy login shell knows is found, even from inside another agent', async ({
  parley,
  model,
  scratch,
}) => {
  const hidden = join(scratch.home, '.local/bin');
  mkdirSync(hidden, { recursive: true });
  renameSync(join(scratch.bin, 'claude'), join(hidden, 'claude'));
  const go = join(scratch.home, 'go');
  for (const profile of ['.bash_profile', '.zshrc']) {
    writeFileSync(
      join(scratch.home, profile),
      `echo Welcome; while [ ! -e '${go}' ]; do /bin/sleep 0.1; done; export PATH='${hidden}:/usr/bin:/bin'\n`,
    );
  }
  scratch.env.CLAUDECODE = '1';
  model.reply([run('which claude')]);

  // The window works while the profile is still blocked.
  await parley.open();
  await parley.send('Where?');
  await expect(parley.status).toContainText('Starting the agent');
  writeFileSync(go, '');
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests.at(-1).includes(join(hidden, 'claude'))).toBe(true);
  rmSync(go);
});
