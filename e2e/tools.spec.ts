import { existsSync, readFileSync } from 'node:fs';
import { GREET_SOURCE } from './support/scratch.ts';
import { run, say, callTool } from './support/steps.ts';
import { expect, test } from './support/test.ts';

function scriptEdit(model, scratch) {
  const file_path = scratch.path('src/greet.js');
  model.reply(
    [callTool('Read', { file_path })],
    [callTool('Edit', { file_path, old_string: '"Hello "', new_string: '"Howdy "' })],
    [say('Over.')],
  );
  return () => readFileSync(file_path, 'utf8');
}

test('an edit shows its diff first, and is on disk once allowed', async ({ parley, model, scratch }) => {
  const onDisk = scriptEdit(model, scratch);
  await parley.open();
  await parley.send('Edit it');
  await expect(parley.request.locator('[data-gutter="3 −"]')).toHaveText('return "Hello " + name;');
  await expect(parley.request.locator('[data-gutter="3 +"] mark')).toHaveText('Howdy');
  expect(onDisk()).toBe(GREET_SOURCE);

  await parley.button('Allow').click();
  await expect(parley.button('Edited src/greet.js +1 −1')).toBeVisible();
  await expect(parley.transcript.locator('[data-gutter="3 +"]')).toBeVisible();
  expect(onDisk()).toBe(GREET_SOURCE.replace('Hello "', 'Howdy "'));
});

test('a denied edit is not on disk, and the model hears why', async ({ parley, model, scratch }) => {
  const onDisk = scriptEdit(model, scratch);
  await parley.open();
  await parley.send('Edit it');
  await parley.request.getByRole('textbox').fill('Keep it formal');
  await parley.button('Deny').click();
  await expect(parley.transcript).toContainText('Over.');
  await expect(parley.button('Edit src/greet.js · denied')).toBeVisible();
  expect(onDisk()).toBe(GREET_SOURCE);
  expect(model.requests.at(-1).includes('Keep it formal')).toBe(true);
});

test('"always" allows that command again, and nothing else', async ({ parley, model, scratch }) => {
  model.reply([run('git init -q')], [run('git init -q')], [run('touch other.txt')]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Always allow “git init *” in this project').click();
  await expect(parley.request).toContainText('touch other.txt');
  await expect(parley.button(/^Ran git init -q/)).toHaveCount(2);
  expect(existsSync(scratch.path('other.txt'))).toBe(false);
  expect(JSON.parse(readFileSync(scratch.path('.claude/settings.local.json'), 'utf8'))).toEqual({
    permissions: { allow: ['Bash(git init *)'] },
  });
});

test('a request that appears during typing takes neither the focus nor a keystroke', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply([run('touch made.txt')]);
  await parley.open();
  await parley.send('Go');
  await parley.page.keyboard.type('still ');
  await expect(parley.request).toBeVisible();
  await parley.page.keyboard.type('typing y ');
  await expect(parley.message).toHaveValue('still typing y ');
  await parley.page.keyboard.press('Enter');
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('still typing y');
  expect(existsSync(scratch.path('made.txt'))).toBe(false);

  await expect(parley.button('Allow')).toBeEnabled();
  await parley.page.keyboard.press('ControlOrMeta+Shift+Y');
  await expect.poll(() => model.requests.at(-1).prompt).toBe('still typing y ');
  expect(existsSync(scratch.path('made.txt'))).toBe(true);
});

test('a failed command starts open, and large output opens whole', async ({ parley, model }) => {
  model.reply([run('echo partial; ls no-such-file')], [run('seq 1 50000')], [say('Over.')]);
  await parley.open();
  await parley.converse('Go', 'Over.');
  await expect(parley.button(/^Ran echo partial.*failed \(exit \d\)/)).toHaveAttribute(
    'aria-expanded',
    'true',
  );

  await parley.button(/^Ran seq/).click();
  await expect(parley.transcript).not.toContainText('persisted-output');
  await parley.button(/Show the whole output/).click();
  const output = parley.transcript.locator('[class*=window]');
  await expect(async () => {
    await output.evaluate((element) => (element.scrollTop = element.scrollHeight));
    await expect(output).toContainText('4999950000', { timeout: 500 });
  }).toPass();
});

test('a background subagent asks after its turn, nests under its call and starts a turn of its own', async ({
  parley,
  model,
  scratch,
}) => {
  const main = [
    [callTool('Agent', { description: 'Leave a mark', prompt: 'SUBTASK', subagent_type: 'general-purpose' })],
    [say('Launched.')],
  ];
  model.script = ({ prompt, step }) =>
    prompt === 'SUBTASK'
      ? [[run('touch mark.txt')], [say('Marked it.')]][step]
      : (main.shift() ?? [say('It reported.')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Launched.');
  await expect(parley.button('Stop')).toBeVisible();
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('It reported.');

  await expect(parley.transcript).not.toContainText('Marked it.');
  await parley.button(/^Delegated Leave a mark/).click();
  await expect(parley.transcript.getByText('Marked it.')).toHaveCount(1);
  expect(existsSync(scratch.path('mark.txt'))).toBe(true);
});
