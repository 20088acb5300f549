import { run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('millions of lines scroll to their end and back, and Find reaches any of them', async ({
  parley,
  model,
}) => {
  model.reply([run('seq 2000000')], [say('Over.')]);
  await parley.open();
  await parley.converse('Go', 'Over.');
  await parley.button(/^Ran seq/).click();
  await parley.button('Show the whole output').click();
  await expect(parley.transcript).toContainText('2,000,000 lines');
  const output = parley.transcript.locator('[data-lines=scrolling]');
  const line = (text) => output.getByText(text, { exact: true });

  await output.press('End');
  await expect(line('2000000')).toBeInViewport();
  await output.press('Home');
  await expect(line('1')).toBeInViewport();

  await parley.page.keyboard.press('ControlOrMeta+f');
  await parley.page.keyboard.insertText('1987654');
  await expect(line('1987654')).toBeInViewport({ timeout: 30_000 });
});

test('a running command says how many lines come before those shown', async ({ parley, model }) => {
  model.reply([run('seq 500; touch started; sleep 60')]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('490 earlier lines491');
});
