import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAlone, OPENCODE_PATH, openCode } from '../support/agents.ts';
import { callTool, fail, gate, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.slow();

function install(scratch, config = {}) {
  installAlone(openCode, scratch);
  mkdirSync(join(scratch.home, '.config/opencode'), { recursive: true });
  writeFileSync(join(scratch.home, '.config/opencode/opencode.json'), JSON.stringify(config));
}

test('OpenCode keeps the user’s denies, asks before all else, and writes nothing in a plan', async ({
  parley,
  model,
  scratch,
}) => {
  const charts = {
    type: 'local',
    command: [process.execPath, join(import.meta.dirname, '../support/mcp-server.mjs')],
  };
  // So many that a pipe would not take OpenCode's whole list of them.
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`tool${index} *`, 'deny']));
  install(scratch, {
    mcp: { charts },
    permission: { bash: { ...many, 'rm -rf *': 'deny' }, edit: 'allow' },
    agent: {
      build: { permission: { bash: { 'rm *': 'allow', 'rm -rf *': 'deny', 'touch never': 'deny' } } },
    },
  });
  scratch.write('keep/work.txt', 'x');
  await parley.open();

  model.reply(
    ...['rm -f a.tmp', 'rm -f a.tmp', 'rm -rf keep', 'touch never'].map((command) => [openCode.run(command)]),
    [callTool('read', { filePath: scratch.path('README.md') })],
    [callTool('charts_draw_chart', { title: 'Sales' })],
    [say('Drawn.')],
  );
  await parley.send('Tidy up');
  await expect(parley.request).toContainText('rm -f a.tmp');
  await parley.button(/^Always allow/).click();
  await expect(parley.request).toContainText('Sales');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Drawn.');
  expect([existsSync(scratch.path('keep')), existsSync(scratch.path('never'))]).toEqual([true, false]);

  await parley.option('Permissions').selectOption('Plan only');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  model.reply(
    [callTool('write', { filePath: scratch.path('planned'), content: 'x' })],
    [openCode.run('touch planned')],
    [say('Planned.')],
  );
  await parley.converse('Plan', 'Planned.');
  expect(existsSync(scratch.path('planned'))).toBe(false);
});

test('OpenCode shows its retries, forks its own session, and tells why a turn failed', async ({
  parley,
  model,
  scratch,
}) => {
  install(scratch);
  const later = gate();
  model.reply([fail(500)], [later, say('Recovered.')], [say('Forked.')]);
  await parley.open();
  await parley.send('Remember the walrus');
  await expect(parley.status).toContainText(/retry/i);
  later.open();
  await expect(parley.transcript).toContainText('Recovered.');

  await parley.transcript.getByRole('button', { name: /^Fork/ }).click();
  await expect(parley.chats).toContainText('(fork)');
  await parley.send('Go on');
  await expect(parley.transcript).toContainText('Forked.');
  expect(model.requests.at(-1).userTexts).toEqual(['Remember the walrus', 'Go on']);

  model.script = () => [fail(401)];
  await parley.send('More');
  await expect(parley.alert).toContainText('Not signed in');
});

test('OpenCode starts no subagent for a command, and leaves its own review to the terminal', async ({
  parley,
  model,
  scratch,
}) => {
  install(scratch, { command: { tidy: { template: 'Tidy up', subtask: true } } });
  await parley.open();
  // A subagent would ask for the first of these where nobody can answer.
  model.reply([openCode.run('touch tidied')], [say('Tidied.')]);
  await parley.send('/tidy now');
  await expect(parley.request).toContainText('touch tidied');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Tidied.');

  await parley.message.fill('/rev');
  await expect(parley.page.getByRole('listbox')).toContainText('In the terminal · review changes');
});

test('a config that breaks just as OpenCode starts is not quoted, since it may hold a key', async ({
  parley,
  scratch,
}) => {
  install(scratch);
  const breakConfig = `[ "$1" = acp ] && echo '{"apiKey":"sk-secret" "a":1}' > opencode.json`;
  rmSync(join(scratch.bin, 'opencode'));
  writeFileSync(join(scratch.bin, 'opencode'), `#!/bin/sh\n${breakConfig}\nexec '${OPENCODE_PATH}' "$@"\n`, {
    mode: 0o755,
  });
  await parley.open();
  await expect(parley.alert).toContainText('CommaExpected at line 1');
  await expect(parley.alert).toContainText('exited with code 1');
  await expect(parley.alert).not.toContainText('sk-secret');
});
