import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAlone, OTHER_AGENTS } from '../support/agents.ts';
import { callTool, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

const gemini = OTHER_AGENTS.find(({ kind }) => kind === 'gemini');

test('Gemini CLI keeps its distrust of a folder and the user’s policies, also after Always allow', async ({
  parley,
  model,
  scratch,
}) => {
  test.slow();
  installAlone(gemini, scratch);
  const home = join(scratch.home, '.gemini');
  mkdirSync(join(home, 'policies'));
  writeFileSync(
    join(home, 'policies/mine.toml'),
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch never"\ndecision = "deny"\npriority = 100\n',
  );
  writeFileSync(join(home, 'trustedFolders.json'), JSON.stringify({ [scratch.project]: 'DO_NOT_TRUST' }));
  scratch.write('GEMINI.md', 'PROJECTWORD');
  await parley.open();
  await expect(parley.page.getByText('Gemini CLI does not trust this folder')).toBeVisible();

  const run = (command) => [callTool('run_shell_command', { command, description: 'Mark it' })];
  model.reply(run('touch a'), run('touch a'), run('touch never'), [say('Over.')]);
  await parley.send('Go');
  await parley.button(/^Always allow/).click();
  await expect(parley.transcript).toContainText('Over.');
  await expect(parley.transcript).toContainText('denied');
  expect([existsSync(scratch.path('a')), existsSync(scratch.path('never'))]).toEqual([true, false]);
  expect(model.requests.at(-1).includes('PROJECTWORD')).toBe(false);
});

test('Gemini CLI runs no command in a plan, even one that the user’s settings allow', async ({
  parley,
  model,
  scratch,
}) => {
  test.slow();
  installAlone(gemini, scratch);
  const path = join(scratch.home, '.gemini/settings.json');
  const settings = JSON.parse(readFileSync(path, 'utf8'));
  settings.general.defaultApprovalMode = 'plan';
  writeFileSync(path, JSON.stringify(settings));
  mkdirSync(join(scratch.home, '.gemini/policies'));
  writeFileSync(
    join(scratch.home, '.gemini/policies/mine.toml'),
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "allow"\npriority = 100\n',
  );
  await parley.open();
  await expect(parley.option('Permissions')).toHaveValue('plan');
  model.reply([gemini.run('touch planned')], [say('Planned.')], [gemini.run('touch done')], [say('Done.')]);
  await parley.converse('Plan', 'Planned.');
  await parley.option('Permissions').selectOption('Ask first');
  await expect(parley.option('Permissions')).toHaveValue('default');
  await parley.converse('Go', 'Done.');
  expect([existsSync(scratch.path('planned')), existsSync(scratch.path('done'))]).toEqual([false, true]);
});
