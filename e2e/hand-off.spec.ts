import { rateLimit } from './support/samples.ts';
import { callTool, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a rate limit offers a hand-off, whose brief is built from the chat, edited, sent and linked', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.injectLines(rateLimit('rejected', 1));
  model.reply(
    [callTool('TaskCreate', { subject: 'Write tests', description: 'Cover it' })],
    [callTool('Write', { file_path: scratch.path('notes.txt'), content: 'one\n' })],
    [say('Half done.')],
    [say('Taken over.')],
  );
  await parley.open();
  await parley.send('Build the thing');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('1 file changed');
  await parley.button('Continue with…').click();

  const brief = parley.page.getByRole('textbox', { name: 'Brief' });
  await expect(brief).toHaveValue(
    /## Goal\n\nBuild the thing[^]*Agent: Half done\.[^]*- notes\.txt[^]*- \[ \] Write tests/,
  );
  expect(model.requests).toHaveLength(3);
  const edited = `${await brief.inputValue()} Be brief.`;
  await brief.fill(edited);
  await expect(parley.page.getByRole('dialog').getByRole('radiogroup')).toHaveText('Claude Code');
  await parley.button('Send the brief').click();
  await expect(parley.transcript).toContainText('Taken over.');
  expect(model.requests.at(-1).userTexts).toEqual([edited]);

  await parley.restart();
  await parley.button('Continued from Claude Code: Build the thing').click();
  await expect(parley.button('Continued with Claude Code: Build the thing')).toBeVisible();
  await expect(parley.transcript).not.toContainText('Taken over.');
});

test('an agent that is not installed says how to get it, and the draft comes along', async ({ parley }) => {
  await parley.open();
  await parley.message.fill('A draft');
  await parley.page.getByRole('radio', { name: 'Codex' }).click();
  await expect(parley.alert).toContainText('npm install -g @openai/codex');
  await expect(parley.message).toHaveValue('A draft');
  await parley.page.getByRole('radio', { name: 'Claude Code' }).click();
  await expect(parley.alert).toBeHidden();
  await parley.converse('Go', 'OK.');
});

test('a hand-off from Plan only stays in Plan only', async ({ parley, model }) => {
  await parley.open();
  await parley.option('Permissions').selectOption('Plan only');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  await parley.converse('Think it over', 'OK.');
  await parley.chooseFromMenu('handOff');
  model.reply([say('Taken over.')]);
  await parley.button('Send the brief').click();
  await expect(parley.transcript).toContainText('Taken over.');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  expect(model.requests.at(-1).includes('Do not change any file')).toBe(true);
});

test('a brief has the summary of a compaction', async ({ parley, model }) => {
  await parley.open();
  await parley.converse('Begin the migration', 'OK.');
  model.reply([say('<summary>The zebra column is half added.</summary>')]);
  await parley.converse('/compact ', 'ompacted');
  await parley.chooseFromMenu('handOff');
  await expect(parley.page.getByRole('textbox', { name: 'Brief' })).toHaveValue(
    /earlier work\n\nThe zebra column is half added\.\n\n##/,
  );
});
