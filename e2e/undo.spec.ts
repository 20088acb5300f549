import { existsSync, readFileSync } from 'node:fs';
import { installAlone, TESTED_AGENTS } from './support/agents.ts';
import { filesIn, git, makeRepository } from './support/repository.ts';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const read = (scratch, path) =>
  existsSync(scratch.path(path)) ? readFileSync(scratch.path(path), 'utf8') : null;
const dialog = (parley) => parley.page.getByRole('dialog');
const box = (parley, name) => dialog(parley).getByRole('checkbox', { name });

async function goBack(parley) {
  await parley.button('Go back').click();
  await expect(dialog(parley)).toBeHidden();
}

test.beforeEach(({ scratch }) => {
  scratch.write('.gitignore', '.env\nlocal.conf\ndata\n');
  scratch.write('.env', 'KEY=real\n');
  scratch.write('local.conf', 'port=1\n');
  scratch.write('data/table', 'rows\n');
  makeRepository(scratch);
});

for (const agent of TESTED_AGENTS) {
  test(`${agent.name}: going back undoes the agent’s command and edit, and not what the user saved meanwhile`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    model.reply([agent.run('touch made')], ...agent.edit(scratch.path('local.conf'), 'port=1', 'port=2'), [
      say('Done.'),
    ]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.request).toContainText('touch made');
    scratch.write('README.md', 'mine\n');
    await parley.button('Allow').click();
    await expect(parley.request).toContainText('local.conf');
    scratch.write('notes', 'mine\n');
    await parley.button('Allow').click();
    await expect(parley.button('4 files changed')).toBeVisible();

    await parley.button('Edit and go back').click();
    await expect(box(parley, 'Delete made The agent ran touch made')).toBeChecked();
    await expect(box(parley, 'Revert local.conf Edited by the agent')).toBeChecked();
    await expect(box(parley, 'Delete notes Changed by you')).not.toBeChecked();
    await goBack(parley);
    expect(['made', 'local.conf', 'README.md', 'notes'].map((path) => read(scratch, path))).toEqual([
      null,
      'port=1\n',
      'mine\n',
      'mine\n',
    ]);
    expect(git(scratch, 'for-each-ref --format="%(refname)" && git fsck --unreachable')).toBe(
      'refs/heads/main',
    );
  });

  const unasked = { claude: 'Accept edits', gemini: 'Accept edits', codex: 'Work in the sandbox' }[
    agent.kind
  ];
  if (!unasked) continue;
  test(`${agent.name}: an ignored file that was edited unasked comes back, as the user last saved it`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    const saved = gate();
    const [first, ...rest] = agent.edit(scratch.path('local.conf'), 'port=1', 'port=2');
    model.reply([say('Looking.'), saved, ...first], ...rest, [say('Done.')]);
    await parley.open();
    await parley.option('Permissions').selectOption({ label: unasked });
    await parley.send('Go');
    await expect(parley.transcript).toContainText('Looking.');
    scratch.write('local.conf', 'port=1\nmine=1\n');
    saved.open();
    await expect(parley.button('1 file changed')).toBeVisible();
    expect(read(scratch, 'local.conf')).toBe('port=2\nmine=1\n');
    await parley.button('Edit and go back').click();
    await expect(box(parley, 'Revert local.conf')).toBeChecked();
    await goBack(parley);
    expect(read(scratch, 'local.conf')).toBe('port=1\nmine=1\n');
  });
}

test('the dialog keeps an only copy, names what is gone, and ticks a rename as one', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply(
    [callTool('Write', { file_path: scratch.path('docs/plan.md'), content: 'Plan\n' })],
    [run('mv .env .env.local; echo >local.conf; mv src/greet.js src/hello.js')],
    [say('Done.')],
  );
  await parley.open();
  await parley.send('Tidy the project');
  for (const subject of ['plan.md', 'mv .env']) {
    await expect(parley.request).toContainText(subject);
    await parley.button('Allow').click();
  }
  await expect(parley.button('3 files changed')).toBeVisible();
  await parley.button('Edit and go back').click();
  await expect(box(parley, '.env.local May be the only copy of .env')).not.toBeChecked();
  await expect(
    dialog(parley).getByRole('list', { name: 'Cannot be restored' }).getByRole('listitem'),
  ).toHaveText(['.env Deleted or moved; ignored by git', 'local.conf Changed; ignored by git']);
  await expect(dialog(parley)).toContainText('Checkpoints do not look inside data/');
  await box(parley, 'Delete src/hello.js').uncheck();
  await expect(box(parley, 'Bring back src/greet.js')).not.toBeChecked();
  await goBack(parley);
  expect(Object.keys(filesIn(scratch.project))).toEqual([
    '.env.local',
    '.gitignore',
    'README.md',
    'data/table',
    'local.conf',
    'src/hello.js',
  ]);
});

test('going back during a turn stops it, and restores what it wrote after the dialog opened too', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('README.md', 'uncommitted\n');
  const before = filesIn(scratch.project);
  const more = gate();
  const write = (name) => callTool('Write', { file_path: scratch.path(name), content: 'x' });
  model.reply([write('early')], [more, write('late')], [say('Still going'), gate()]);
  await parley.open();
  await parley.option('Permissions').selectOption('Accept edits');
  await parley.send('Go');
  await expect.poll(() => read(scratch, 'early')).toBe('x');
  await parley.button('Edit and go back').click();
  await expect(box(parley, 'Delete early')).toBeChecked();
  more.open();
  await expect.poll(() => read(scratch, 'late')).toBe('x');
  await goBack(parley);
  expect(filesIn(scratch.project)).toEqual(before);
  await expect(parley.message).toHaveValue('Go');
});
