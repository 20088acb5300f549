import { makeRepository } from './support/repository.ts';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const tasksIn = (parley) => parley.page.getByRole('region', { name: 'Background tasks' });

/** Asks to quit, chooses to keep working, and resolves to the question. */
const questionAtQuit = (parley) =>
  parley.app.evaluate(
    ({ app, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = async (...args) => {
          resolve(args.at(-1).message);
          return { response: 1 };
        };
        app.quit();
      }),
  );

test('a turn that ends with a dev server up is finished: it notifies, allows Revert, and quitting still asks', async ({
  parley,
  model,
  scratch,
}) => {
  makeRepository(scratch);
  const end = gate();
  model.reply([run('sleep 600', { run_in_background: true })], [end, say('Shall I commit?')]);
  await parley.open();
  await parley.app.evaluate(({ Notification }) => {
    Notification.prototype.show = function () {
      globalThis.notified = this.body;
    };
  });
  await parley.send('Serve');
  await expect(parley.page.getByRole('region', { name: 'Background tasks' })).toBeVisible();
  await parley.newChat();
  end.open();
  await expect.poll(() => parley.app.evaluate(() => globalThis.notified)).toBe('Finished');
  await parley.page.keyboard.press('ControlOrMeta+j');
  await expect(parley.status).toContainText('Ready · 1 background task running');
  await expect(parley.spinners).toHaveCount(0);

  scratch.write('README.md', 'changed\n');
  await parley.button('Show or hide changes').click();
  await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption('Uncommitted');
  await parley.button('Revert file').click();
  await parley.button('Revert').click();
  await expect(parley.page.getByText('Restored 1 file.')).toBeVisible();
  expect(await parley.agentProcesses(/^sleep 600/)).toHaveLength(1);
  expect(await questionAtQuit(parley)).toContain('“Serve” has a background task');
});

test('scheduled work is shown, quitting asks first, and its loss is told', async ({ parley, model }) => {
  model.reply(
    [callTool('CronCreate', { cron: '7 * * * *', prompt: 'Check the build', recurring: true })],
    [say('Done.')],
  );
  await parley.open();
  await parley.converse('Check hourly', 'Done.');
  await expect(tasksIn(parley)).toContainText('Scheduled');
  expect(await questionAtQuit(parley)).toContain('scheduled work');
  await parley.restart('SIGKILL');
  await expect(parley.transcript).toContainText('scheduled work will not run');
  await expect(tasksIn(parley)).toBeHidden();
});
