import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ELECTRON_PATH } from '../scripts/run-app.ts';
import { COMMAND_LIST } from '../src/preload/commands.ts';
import { fail, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const row = (parley, name) => parley.chats.getByRole('button', { name });
const title = (parley) => parley.page.getByRole('heading', { level: 1 });

test('8 chats stream at once, with no word in the wrong chat', async ({ parley, model }) => {
  const names = Array.from('abcdefgh', (letter) => `chat-${letter}`);
  const replyTo = (name) => Array.from({ length: 300 }, (_, index) => `${name}.${index}`).join(' ');
  const together = gate();
  model.script = ({ prompt }) => [together, say(replyTo(prompt), { characters: 10, intervalMs: 10 })];
  await parley.open();
  for (const name of names) {
    if (name !== names[0]) await parley.newChat();
    await parley.send(name);
    await expect(row(parley, `${name} Working`)).toBeVisible();
    await expect(parley.transcript).toContainText(name);
  }
  await expect.poll(() => model.requests.length).toBe(8);
  together.open();

  for (const name of names) await row(parley, name).click();
  for (const name of names) {
    await row(parley, name).click();
    await expect(parley.transcript.locator('p')).toHaveText([replyTo(name)]);
  }
});

test('chats out of sight show their true status, notify, count in the badge and keep the machine awake', async ({
  parley,
  model,
}) => {
  const away = gate();
  const replies = { Asks: [run('touch a')], Fails: [fail(400, 'Bad request')], Finishes: [say('Done.')] };
  model.script = async function* ({ prompt }) {
    yield* [away, ...replies[prompt]];
  };
  await parley.open();
  // There is no notification centre or dock here, so the calls are noted where they leave Electron.
  await parley.app.evaluate(({ Notification, app }) => {
    globalThis.shown = [];
    Notification.prototype.show = function () {
      globalThis.shown.push(this);
    };
    app.setBadgeCount = (count) => void (globalThis.badge = count);
  });
  const isAwake = () =>
    parley.app.evaluate(({ powerSaveBlocker }) =>
      [0, 1, 2, 3, 4].some((id) => powerSaveBlocker.isStarted(id)),
    );
  for (const prompt of Object.keys(replies)) {
    await parley.send(prompt);
    await expect(parley.transcript).toContainText(prompt);
    await parley.newChat();
  }
  expect(await isAwake()).toBe(true);

  away.open();
  for (const name of ['Asks Needs you', 'Fails Failed', 'Finishes Unread'])
    await expect(row(parley, name)).toBeVisible();
  const shown = await parley.app.evaluate(() =>
    globalThis.shown.map((each) => `${each.title}: ${each.body}`).sort(),
  );
  expect(shown).toEqual(['Asks: Needs your approval', 'Fails: Failed', 'Finishes: Finished']);
  expect([await parley.app.evaluate(() => globalThis.badge), await isAwake()]).toEqual([3, false]);

  await parley.page.keyboard.press('ControlOrMeta+j');
  await expect(title(parley)).toHaveText('Asks');
  await parley.app.evaluate(
    () => void globalThis.shown.find((each) => each.title === 'Finishes').emit('click'),
  );
  await expect(title(parley)).toHaveText('Finishes');
  await expect(row(parley, 'Finishes Unread')).toBeHidden();
  expect(await parley.app.evaluate(() => globalThis.badge)).toBe(2);
});

test('a chat can be renamed, pinned and archived, and the palette reaches it and every command', async ({
  parley,
}) => {
  const palette = async (query) => {
    await parley.page.keyboard.press('ControlOrMeta+k');
    await parley.page.keyboard.type(query);
    await parley.page.keyboard.press('Enter');
  };
  await parley.open();
  await parley.converse('Fix the build', 'OK.');
  await expect(title(parley)).toHaveText('Fix the build');

  await row(parley, 'Fix the build').click({ button: 'right' });
  await parley.page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(parley.page.getByRole('textbox', { name: 'Chat title' })).toBeFocused();
  await parley.page.keyboard.type('Nightly <b>job</b>\n');
  await expect(title(parley)).toHaveText('Nightly <b>job</b>');
  await palette('pin or');
  await expect(parley.chats).toContainText('Pinned');

  await parley.newChat();
  await palette('nightly');
  await expect(title(parley)).toContainText('Nightly');
  await palette('archive or');
  await expect(row(parley, 'Nightly')).toBeHidden();

  await parley.restart();
  await parley.button('Show archived').click();
  await row(parley, 'Nightly').click();
  await expect(parley.transcript).toContainText('OK.');

  await parley.page.keyboard.press('ControlOrMeta+k');
  const commands = COMMAND_LIST.filter(([id]) => id !== 'openPalette');
  await expect(parley.page.getByRole('group', { name: 'Actions' }).getByRole('option')).toContainText(
    commands.map(([, command]) => command.title),
  );
  const labels = await parley.app.evaluate(
    ({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu().getMenuItemById(id).label),
    commands.map(([id]) => id),
  );
  expect(labels).toEqual(commands.map(([, command]) => command.title));
  await parley.app.evaluate(
    ({ Menu }) => void Menu.getApplicationMenu().getMenuItemById('openSettings').click(),
  );
  await expect(parley.page.getByRole('dialog', { name: 'Settings' })).toBeVisible();
});

test('closing the window leaves the agent working, and a second launch hands over its folder', async ({
  parley,
  model,
  scratch,
}) => {
  const closed = gate();
  model.reply([say('Before.'), closed, say(' While closed.'), run('touch a')]);
  await parley.open();
  await parley.send('Long job');
  await expect(parley.transcript).toContainText('Before.');
  await parley.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => parley.app.windows()).toEqual([]);
  closed.open();

  mkdirSync(join(scratch.root, 'other 世界'));
  const reopened = parley.app.waitForEvent('window');
  const second = spawn(ELECTRON_PATH, [...parley.arguments, 'other 世界'], {
    env: parley.env,
    cwd: scratch.root,
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  parley.use(await reopened);
  await expect(parley.page.getByText('Do you trust other 世界?')).toBeVisible();
  await row(parley, 'Long job Needs you').click();
  await expect(parley.transcript).toContainText('Before. While closed.');
});

test('quitting mid-turn asks first, and the window comes back as it was', async ({ parley, model }) => {
  model.reply([say('Working'), gate()]);
  await parley.open();
  await parley.resize(900, 640);
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Working');

  expect(await parley.quitAnswering('Keep Working')).toBe('An agent is still working.');
  await expect(parley.button('Stop')).toBeVisible();
  expect(await parley.cliPIDs()).toHaveLength(1);
  await parley.quitAnswering('Quit');
  await parley.exited();
  expect(await parley.agentProcesses()).toEqual([]);

  await parley.restart();
  await expect(parley.transcript).toContainText(/Working.*Interrupted/s);
  expect(await parley.page.evaluate(() => [innerWidth, innerHeight])).toEqual([900, 640]);
});
