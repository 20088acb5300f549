import { AxeBuilder } from '@axe-core/playwright';
import { makeRepository } from './support/repository.ts';
import { QUESTIONS, rateLimit, RICH_MARKDOWN } from './support/samples.ts';
import { callTool, fail, gate, run, say, think } from './support/steps.ts';
import { expect, test } from './support/test.ts';

async function audit(parley, screen) {
  for (const theme of ['dark', 'light']) {
    await parley.app.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
    await parley.page.waitForFunction((name) => matchMedia(`(prefers-color-scheme: ${name})`).matches, theme);
    // Electron cannot open the second page that axe otherwise works in. The diagram's frame is never seen.
    const { violations } = await new AxeBuilder({ page: parley.page })
      .setLegacyMode()
      .options({ iframes: false })
      .analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
    );
    expect.soft(found, `${screen}, ${theme}`).toEqual([]);
  }
}

test('axe finds no violation around the chat', async ({ parley, scratch }) => {
  await parley.launch();
  await expect(parley.page.getByText('Signed in')).toBeVisible();
  await audit(parley, 'first run');
  await parley.end();
  await parley.launch(scratch.project);
  await expect(parley.button('Trust folder')).toBeVisible();
  await audit(parley, 'trust');
  await parley.button('Trust folder').click();
  await parley.message.pressSequentially('/');
  await expect(parley.page.getByRole('option', { name: /^\/compact/ })).toBeVisible();
  await audit(parley, 'empty chat with suggestions');

  for (const [keys, role] of [
    ['ControlOrMeta+k', 'dialog'],
    ['ControlOrMeta+,', 'dialog'],
    [null, 'menu'],
  ]) {
    await (keys ? parley.page.keyboard.press(keys) : parley.button('Chat actions').click());
    await expect(parley.page.getByRole(role)).toBeVisible();
    await audit(parley, keys ?? role);
    await parley.page.keyboard.press('Escape');
    await expect(parley.page.getByRole(role)).toBeHidden();
  }
});

test('axe finds no violation in the changes, a rewind or a hand-off', async ({ parley, model, scratch }) => {
  makeRepository(scratch);
  model.reply([run('echo Changed >README.md; echo x >new.txt')]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await parley.button('2 files changed').click();
  await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption('Uncommitted');
  await parley.button('Comment on line 1').click();
  await audit(parley, 'changes');
  await parley.button('Edit and go back').click();
  await expect(parley.page.getByRole('list', { name: 'Files to restore' })).toBeVisible();
  await audit(parley, 'rewind');
  await parley.button('Cancel').click();
  await parley.chooseFromMenu('handOff');
  await expect(parley.page.getByRole('textbox', { name: 'Brief' })).toHaveValue(/- new\.txt/);
  await audit(parley, 'hand-off');
});

test('axe finds no violation in a mixed conversation', async ({ parley, model, scratch }) => {
  scratch.injectLines(rateLimit('allowed_warning', 0.9), 'junk');
  const file_path = scratch.path('src/greet.js');
  model.reply(
    [
      think('Hmm.'),
      say(RICH_MARKDOWN),
      callTool('Read', { file_path }),
      callTool('TaskCreate', { subject: 'Edit', description: 'Edit' }),
    ],
    [callTool('Edit', { file_path, old_string: '"Hello " + name;', new_string: '"Hi " + name; // kinder' })],
    [run('ls nothing'), callTool('AskUserQuestion', { questions: QUESTIONS })],
    [fail(400, 'Your credit balance is too low to access the API.')],
  );
  await parley.open();
  await parley.resize(1400, 980);
  await parley.send('Go');
  await expect(parley.request.locator('mark').first()).toBeVisible();
  await expect(parley.transcript.getByRole('img', { name: 'Diagram' })).toBeVisible();
  await parley.send('Queued');
  await audit(parley, 'Markdown and an edit’s request');
  await parley.button('Allow').click();
  await expect(parley.request).toContainText('Which runner?');
  await audit(parley, 'cards and questions');
  await parley.button('Skip').click();
  await expect(parley.alert).toBeVisible();
  await parley.page.keyboard.press('ControlOrMeta+Alt+R');
  await expect(parley.page.getByRole('complementary')).toContainText('result');
  await audit(parley, 'a failure and the inspector');
  await parley.page.keyboard.press('ControlOrMeta+Alt+R');
  await parley.resize(500, 600);
  await audit(parley, 'a narrow window');
});

test('a screen reader hears requests and finished replies, not each token, and the keyboard reaches the cards', async ({
  parley,
  model,
}) => {
  const rest = gate();
  model.reply([say('Streaming words'), rest, run('touch a')], [say('All done.')]);
  await parley.open();
  const announcer = parley.page.getByRole('main').locator('[aria-live=polite]');
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Streaming words');
  await expect(parley.transcript).toHaveAttribute('aria-live', 'off');
  await expect(announcer).toBeEmpty();
  rest.open();
  await expect(announcer).toHaveText('Needs you: Run this command?');
  await expect(parley.button('Allow')).toBeEnabled();
  await parley.page.keyboard.press('ControlOrMeta+Shift+Y');
  await expect(announcer).toHaveText('Finished. All done.');

  // Past the prompt's two buttons, and the first text's.
  for (const key of ['ControlOrMeta+Shift+L', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter'])
    await parley.page.keyboard.press(key);
  await expect(parley.button('Ran touch a')).toHaveAttribute('aria-expanded', 'true');
  await parley.page.keyboard.press('ControlOrMeta+l');
  await expect(parley.message).toBeFocused();
});
