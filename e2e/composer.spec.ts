import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PIXEL_PNG, SKILL } from './support/samples.ts';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const suggestions = (parley) => parley.page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');
const attachments = (parley) => parley.page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
const queue = (parley) => parley.page.getByRole('list', { name: 'Queue' });

test('the agent’s commands and skills complete, and terminal-only ones never reach the model', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('.claude/skills/tidy/SKILL.md', SKILL);
  await parley.open();
  await parley.message.pressSequentially('/tid');
  await expect(suggestions(parley).first()).toContainText('Tidies a folder');
  await parley.page.keyboard.press('Tab');
  await parley.page.keyboard.type('src\n');
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests[0].includes('Tidy src now.')).toBe(true);

  await parley.send('/doctor ');
  await expect(parley.button('Open as Terminal')).toBeVisible();
  await parley.converse('/vim ', 'works only in the agent’s terminal UI');
  await parley.send('/rename Tidying');
  await expect(parley.chats).toContainText('Tidying');
  await parley.send('/resume');
  await expect(parley.page.getByRole('dialog', { name: 'Command palette' })).toBeVisible();
  expect(model.requests).toHaveLength(1);
});

test('a sentence that begins with a command’s name reaches the model, and other words stay in the draft', async ({
  parley,
  model,
}) => {
  await parley.open();
  for (const text of ['/model is slow', '/clear the cache']) {
    model.reply([say(`Read ${text.slice(1, 5)}.`)]);
    await parley.converse(text, `Read ${text.slice(1, 5)}.`);
    expect(model.requests.at(-1).prompt.trim()).toBe(text);
  }
  for (const [text, reason] of [
    ['/add-dir ../nowhere', /nowhere/],
    ['/effort utmost', '“utmost” is not one of the levels'],
    ['/plugin is broken', 'works only in the agent’s terminal UI'],
  ]) {
    await parley.send(text);
    await expect(parley.page.getByText(reason).last()).toBeVisible();
    await expect(parley.message).toHaveValue(text);
  }
  await parley.button('Send as a message').click();
  await expect.poll(() => model.requests.at(-1).prompt.trim()).toBe('/plugin is broken');
});

test('undo goes back by runs, through completions and sending, while the page changes', async ({
  parley,
  model,
}) => {
  model.reply([say('Working.'), gate()]);
  await parley.open();
  const { keyboard } = parley.page;
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Working.');
  await keyboard.type('See @gre');
  await expect(suggestions(parley)).toHaveText(['greet.js src/']);
  await keyboard.press('Tab');
  await keyboard.type('again');
  for (const text of ['See @src/greet.js ', 'See @gre', '', 'Go']) {
    await keyboard.press('ControlOrMeta+z');
    await expect(parley.message).toHaveValue(text);
  }
  await keyboard.press('ControlOrMeta+Shift+z');
  await parley.chooseFromMenu('redo');
  await expect(parley.message).toHaveValue('See @gre');
});

test('"!" runs a command and attaches its output, and a long one can be cancelled', async ({
  parley,
  model,
}) => {
  await parley.open();
  await parley.send('!cat README.md; echo oops >&2; exit 3');
  await expect(attachments(parley)).toHaveCount(1);
  await parley.send('!echo begun; sleep 987');
  await expect.poll(() => parley.agentProcesses(/^sleep 987/)).toHaveLength(1);
  await parley.button('Cancel').click();
  await expect(attachments(parley)).toHaveCount(2);
  expect([model.requests, await parley.agentProcesses(/^sleep 987/)]).toEqual([[], []]);

  await parley.converse('Why?', 'OK.');
  expect(model.requests[0].userTexts.map((text) => text.trim())).toEqual([
    '$ cat README.md; echo oops >&2; exit 3\n# Greeter\n\nSays hello.\noops\n[exit code 3]',
    '$ echo begun; sleep 987\nbegun\n[stopped]',
    'Why?',
  ]);
});

test('"@" finds files fuzzily, leaves out ignored ones, and the agent reads what is mentioned', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('docs/release notes.md', 'Version heliotrope');
  scratch.write('secret/release.txt', '');
  scratch.write('.gitignore', 'secret\n');
  execFileSync('git', ['init', '-q'], { cwd: scratch.project, env: scratch.env });
  await parley.open();
  await parley.message.pressSequentially('See @rlse');
  await expect(suggestions(parley)).toHaveText(['release notes.md docs/']);
  // Typed at once, so that the list may still be catching up.
  await parley.page.keyboard.type('n\nand ');
  await expect(parley.message).toHaveValue('See @"docs/release notes.md" and ');
  await parley.page.keyboard.type('@greet\n');
  await expect(parley.message).toHaveValue('See @"docs/release notes.md" and @src/greet.js ');
  await parley.page.keyboard.press('Enter');
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests[0].includes('Version heliotrope')).toBe(true);
});

test('pasted and dropped files are sent, and one that cannot be is refused by name', async ({
  parley,
  model,
}) => {
  const transfer = (event, name, type, bytes) =>
    parley.message.evaluate(
      (field, given) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(given.bytes)], given.name, { type: given.type }));
        const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        field.dispatchEvent(
          given.event === 'paste' ? new ClipboardEvent('paste', options) : new DragEvent('drop', options),
        );
      },
      { event, name, type, bytes },
    );
  await parley.open();
  await transfer('paste', 'shot.png', 'image/png', [...PIXEL_PNG]);
  await expect(attachments(parley)).toHaveCount(1);
  await transfer('drop', 'notes.txt', 'text/plain', [...Buffer.from('\ufeffHéllo')]);
  await expect(attachments(parley)).toHaveCount(2);
  await transfer('drop', 'app.zip', 'application/zip', [0x50, 0x4b, 0xff, 0xfe]);
  await transfer('drop', 'huge.png', 'image/png', 21 * 2 ** 20);
  await expect(parley.page.getByText('app.zip cannot be attached')).toBeVisible();
  await expect(parley.page.getByText('huge.png is over the limit of 20 MiB')).toBeVisible();

  await parley.converse('Look', 'OK.');
  await expect(parley.transcript.getByRole('img', { name: 'shot.png' })).toBeVisible();
  expect(
    ['"type":"image"', 'notes.txt:\\nHéllo'].map((part) =>
      JSON.stringify(model.requests[0].body.messages).includes(part),
    ),
  ).toEqual([true, true]);
});

test('Up recalls the project’s earlier prompts, but never replaces a draft', async ({ parley }) => {
  await parley.open();
  await parley.converse('First', 'OK.');
  await parley.newChat();
  await parley.converse('Second', 'OK.');
  for (const [key, value] of [
    ['ArrowUp', 'Second'],
    ['ArrowUp', 'First'],
    ['ArrowDown', 'Second'],
    ['ArrowDown', ''],
  ]) {
    await parley.message.press(key);
    await expect(parley.message).toHaveValue(value);
  }
  await parley.message.fill('Draft');
  await parley.message.press('ArrowUp');
  await parley.saved();
  await expect(parley.message).toHaveValue('Draft');
});

test('the model, effort, mode and extra folders change mid-chat, and hold after a restart', async ({
  parley,
  model,
  scratch,
}) => {
  const extra = join(scratch.root, 'extra');
  mkdirSync(extra);
  writeFileSync(join(extra, 'a.txt'), 'outside');
  model.script = ({ prompt, step }) =>
    step === 0 && prompt !== 'First'
      ? [callTool('Read', { file_path: join(extra, 'a.txt') }), run(`touch ${prompt}`)]
      : [say(`${prompt} done.`)];
  await parley.open();
  await parley.converse('First', 'First done.');
  await parley.option('Model').selectOption('Sonnet');
  await parley.option('Effort').selectOption('low');
  await parley.message.press('Shift+Tab');
  await expect(parley.option('Permissions')).toHaveValue('acceptEdits');
  await parley.send('/add-dir ../extra');
  await expect(parley.button('Remove extra')).toBeVisible();

  for (const prompt of ['Second', 'Third']) {
    await parley.converse(prompt, `${prompt} done.`);
    expect(model.requests.at(-1).body).toMatchObject({
      model: expect.stringContaining('sonnet'),
      output_config: { effort: 'low' },
    });
    if (prompt === 'Second') await parley.restart();
  }
  await parley.button('Remove extra').click();
  await expect(parley.button('Remove extra')).toBeHidden();
  writeFileSync(join(extra, 'a.txt'), 'changed');
  await parley.send('Fourth');
  await expect(parley.request).toContainText('a.txt');

  await parley.newChat();
  await expect(parley.option('Permissions')).toHaveValue('default');
});

test('Enter queues through a turn of many tools, the queue can be edited, and it runs out of sight', async ({
  parley,
  model,
}) => {
  const go = gate();
  model.reply([say('Working.'), go, run('echo one')], [run('echo two')], [say('Over.')]);
  await parley.open();
  await parley.send('Long job');
  await expect(parley.transcript).toContainText('Working.');
  for (const prompt of ['Draft', 'Mistake', 'Next']) await parley.send(prompt);
  await queue(parley)
    .getByRole('listitem')
    .filter({ hasText: 'Mistake' })
    .getByRole('button', { name: 'Remove' })
    .click();
  await queue(parley).getByRole('button', { name: 'Edit' }).first().click();
  await expect(parley.message).toHaveValue('Draft');
  await parley.send('Edited');
  await expect(queue(parley).getByRole('listitem')).toContainText(['Next', 'Edited']);

  await parley.newChat();
  go.open();
  await expect
    .poll(() => model.requests.map(({ prompt }) => prompt))
    .toEqual(['Long job', 'Long job', 'Long job', 'Next', 'Edited']);
});

test('steering reaches the model within the turn, and a Stop keeps what it had not read', async ({
  parley,
  model,
}) => {
  const go = gate();
  model.reply([say('Working.'), go, run('echo one')], [say('Turning left.'), gate()]);
  await parley.open();
  await parley.send('Long job');
  await expect(parley.transcript).toContainText('Working.');
  await parley.message.fill('Go left');
  await parley.button('Steer now').click();
  await expect(queue(parley)).toContainText('Steering');
  go.open();
  await expect(parley.transcript).toContainText(/echo one.*Go left.*Turning left\./s);
  expect(model.requests[1].includes('Go left')).toBe(true);
  await expect(queue(parley)).toBeHidden();

  await parley.message.fill('Go right');
  await parley.message.press('ControlOrMeta+Shift+Enter');
  await expect(queue(parley)).toContainText('Steering');
  await parley.button('Stop').click();
  await expect(queue(parley)).toContainText(/Go right.*Paused/);
  await expect(parley.status).toContainText('Ready');
  expect(model.requests).toHaveLength(2);
  await parley.button('Resume').click();
  await expect
    .poll(() => model.requests.at(-1).userTexts.filter((text) => text.includes('Go right')))
    .toHaveLength(1);
});

test('Enter and Esc belong to an input method while it composes', async ({ parley, model }) => {
  model.reply([say('Working.'), gate()]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Working.');
  const input = await parley.page.context().newCDPSession(parley.page);
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  for (const key of ['Escape', 'Enter'])
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: '日本' });
  await parley.saved();
  await expect(parley.message).toHaveValue('日本');
  await expect(queue(parley)).toBeHidden();
  await expect(parley.status).toContainText('Writing');
});
