import { existsSync } from 'node:fs';
import { callTool, gate, run } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const ALLOW = 'ControlOrMeta+Shift+Y';

async function ask(parley, model, ...steps) {
  model.reply(...steps.map((step) => [step]));
  await parley.open();
  await parley.send('Go');
  await expect(parley.button('Allow')).toBeEnabled();
}

/** Answers are taken in order, so a denial that gets through shows that nothing before it did. */
async function expectUnanswered(parley, scratch) {
  await parley.button('Deny').click({ timeout: 5000 });
  await expect(parley.button(/^Run touch made · denied/)).toBeVisible();
  expect(existsSync(scratch.path('made'))).toBe(false);
}

/** Runs in the page, so that no load on the machine can make the attempt late. Returns whether Allow was disabled. */
function tryToAllow(parley, when) {
  return parley.page.evaluate(async (moment) => {
    const find = () => document.querySelector('#request [data-primary]');
    const before = find();
    if (moment === 'moved') document.querySelector('textarea').style.minHeight = '100px';
    else if (moment === 'back in sight')
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
    else
      await new Promise((resolve) =>
        new MutationObserver(() => find() && find() !== before && resolve()).observe(document.body, {
          subtree: true,
          childList: true,
        }),
      );
    const isMac = navigator.platform.startsWith('Mac');
    find().click();
    document.body.dispatchEvent(
      new KeyboardEvent('keydown', {
        bubbles: true,
        key: 'Y',
        shiftKey: true,
        metaKey: isMac,
        ctrlKey: !isMac,
      }),
    );
    document.querySelector('#request form').requestSubmit();
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return find()?.disabled;
  }, when);
}

test('a request that has just replaced another takes no answer', async ({ parley, model, scratch }) => {
  await ask(parley, model, run('touch first'), run('touch made'));
  const attempt = tryToAllow(parley, 'new');
  await parley.page.keyboard.press(ALLOW);
  expect(await attempt).toBe(true);
  await expectUnanswered(parley, scratch);
  expect(existsSync(scratch.path('first'))).toBe(true);
});

test('a request that has just moved or come back in sight takes no answer, and keeps the focus and the typing', async ({
  parley,
  model,
  scratch,
}) => {
  await ask(parley, model, run('touch made'));
  await parley.request.getByRole('textbox').fill('Not now');
  await parley.button('Allow').focus();
  for (const moment of ['moved', 'back in sight']) {
    await tryToAllow(parley, moment);
    await expect(parley.button('Allow')).toBeEnabled();
    await expect(parley.button('Allow')).toBeFocused();
  }
  await expect(parley.request.getByRole('textbox')).toHaveValue('Not now');
  await expectUnanswered(parley, scratch);
});

test('a press that began before the request was ready does not count', async ({ parley, model, scratch }) => {
  await ask(parley, model, run('touch made'));
  const { mouse, keyboard } = parley.page;
  async function unsettle() {
    await tryToAllow(parley, 'back in sight');
    await expect(parley.button('Allow')).toBeEnabled();
  }
  await parley.button('Allow').hover();
  await mouse.down();
  await unsettle();
  await mouse.up();

  await parley.page.getByRole('log').focus();
  await keyboard.down('Enter');
  await parley.button('Allow').focus();
  await keyboard.down('Enter');
  await keyboard.up('Enter');
  await expectUnanswered(parley, scratch);
});

test('a request takes no answer under a dialog, a menu or the sidebar', async ({
  parley,
  model,
  scratch,
}) => {
  await ask(parley, model, run('touch made'));
  const { keyboard } = parley.page;
  const allow = parley.page.locator('#request [data-primary]');
  async function tryUnder(cover, uncover) {
    await expect(allow).toBeEnabled();
    await cover();
    await expect(allow).toBeDisabled();
    await keyboard.press(ALLOW);
    await parley.chooseFromMenu('allow');
    await uncover();
  }
  const escapeFrom = (role) => async () => {
    await parley.page.getByRole(role).press('Escape');
    await expect(parley.page.getByRole(role)).toBeHidden();
  };
  await tryUnder(() => keyboard.press('ControlOrMeta+,'), escapeFrom('dialog'));
  await tryUnder(() => parley.button('Chat actions').click(), escapeFrom('menu'));
  await parley.resize(600, 600);
  await expect(parley.chats).toBeHidden();
  const toggleSidebar = () => parley.chooseFromMenu('toggleSidebar');
  await tryUnder(toggleSidebar, toggleSidebar);
  await expectUnanswered(parley, scratch);
});

test('the palette answers only a request that was ready before it opened', async ({
  parley,
  model,
  scratch,
}) => {
  const more = gate();
  model.reply([more, run('touch made')], [run('touch seen')]);
  await parley.open();
  await parley.send('Go');
  const choose = () => parley.page.getByRole('option', { name: /^Allow Request/ }).click();
  await parley.page.keyboard.press('ControlOrMeta+k');
  await expect(parley.page.getByRole('dialog')).toBeVisible();
  more.open();
  await expect(parley.page.locator('#request')).toBeAttached();
  await choose();
  await expectUnanswered(parley, scratch);

  await expect(parley.request).toContainText('touch seen');
  await expect(parley.button('Allow')).toBeEnabled();
  await parley.page.keyboard.press('ControlOrMeta+k');
  await choose();
  await expect(parley.button(/^Ran touch seen/)).toBeVisible();
});

test('a long command says how much is out of sight, and its buttons stay in reach in a small, crowded window', async ({
  parley,
  model,
}) => {
  const lines = Array.from({ length: 100 }, (_, index) => `touch file-${index}`);
  await ask(parley, model, run(lines.join('\n')));
  for (let index = 0; index < 8; index++) await parley.send(`Queued ${index}`);
  await parley.message.fill('A long draft\n'.repeat(40));
  await parley.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setMinimumSize(0, 0));
  await parley.resize(560, 400);
  for (const part of [
    parley.button('Allow'),
    parley.button('Deny'),
    parley.message,
    parley.request.getByText('touch file-0'),
    parley.request.getByText(/^9\d more lines below$/),
  ])
    await expect(part).toBeInViewport({ ratio: 0.9 });
  await parley.request.getByText('touch file-99', { exact: true }).scrollIntoViewIfNeeded();
  await expect(parley.request).toContainText(/9\d more lines above/);
  await parley.button('Deny').click();
  await expect(parley.request).toBeHidden();
});

test('blanks hide nothing, and invisible marks are revealed in a request and on its card', async ({
  parley,
  model,
  scratch,
}) => {
  await ask(
    parley,
    model,
    run(`touch a${'\n'.repeat(400)}touch b${' '.repeat(5000)}hidden`),
    callTool('Write', {
      file_path: scratch.path('notes\u202etxt.sh'),
      content: `a${'\n'.repeat(400)}b\u200b`,
    }),
  );
  await expect(parley.request.getByText('touch b ⟨5,000 spaces⟩ hidden')).toBeInViewport();
  await parley.button('Deny').click();
  await expect(parley.request.getByRole('heading')).toHaveText('Write notes⟨U+202E⟩txt.sh?');
  await expect(parley.request.getByText('b⟨U+200B⟩')).toBeInViewport();
  await expect(parley.button('Write notes⟨U+202E⟩txt.sh · needs you')).toBeVisible();
  expect(await parley.page.getByRole('main').textContent()).not.toMatch(/[\u202e\u200b]/);
});

test('a request gives the agent’s description, and the call behind it is waiting, not running', async ({
  parley,
  model,
}) => {
  model.reply([run('touch first', { description: 'Leave a\u200b mark' }), run('touch second')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText('The agent says: Leave a⟨U+200B⟩ mark');
  await expect(parley.button('Run touch second · waiting')).toBeVisible();
  await expect(parley.transcript.locator('[data-spinner]')).toHaveCount(0);
});
