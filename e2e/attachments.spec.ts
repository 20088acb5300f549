import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installAlone, TESTED_AGENTS } from './support/agents.ts';
import { makeRepository } from './support/repository.ts';
import { PIXEL_PNG } from './support/samples.ts';
import { callTool, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const chips = (parley) => parley.page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
const card = (parley, name) => parley.transcript.getByRole('group', { name, exact: true });

async function drop(parley, files) {
  const session = await parley.page.context().newCDPSession(parley.page);
  const { x, y } = await parley.message.boundingBox();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 10, data });
}

for (const agent of TESTED_AGENTS)
  test(`${agent.name}: any dropped file or folder reaches the agent by its path`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    const files = {
      [scratch.path('a "big" \'sheet\'.xlsx')]: Uint8Array.of(0x50, 0x4b, 0xff),
      [scratch.path('two\nlines.txt')]: '',
      [scratch.path('paper.pdf')]: '%PDF-1.4\n',
      [scratch.path('dot.png')]: PIXEL_PNG,
      [join(scratch.root, 'outside.txt')]: 'Not yet for the model',
    };
    for (const [path, content] of Object.entries(files)) writeFileSync(path, content);
    mkdirSync(scratch.path('folder.png'));
    const paths = [...Object.keys(files), scratch.path('folder.png')];
    await parley.open();
    await drop(parley, paths);
    await expect(chips(parley)).toHaveText(paths.map((path) => basename(path)));
    await parley.converse('Look', 'OK.');

    const request = model.requests.at(-1);
    expect(paths.filter((path) => !request.includes(path))).toEqual([]);
    expect(request.includes('.pngLook')).toBe(false);
    const texts = [`folder: ${paths.at(-1)}`, 'iVBORw0KGgo', 'Not yet for the model'];
    expect(texts.map((text) => request.includes(text))).toEqual([true, true, false]);
  });

test('dropping a file from outside the project grants nothing', async ({ parley, model, scratch }) => {
  const path = join(scratch.root, 'outside.txt');
  writeFileSync(path, 'Not yet for the model');
  model.reply([callTool('Read', { file_path: path })]);
  await parley.open();
  await drop(parley, [path]);
  await expect(chips(parley)).toHaveCount(1);
  await parley.message.press('Enter');
  await expect(parley.request).toContainText('outside.txt');
  expect(model.requests.some((request) => request.includes('Not yet for the model'))).toBe(false);
});

test('an image and a long paste outlast a kill, a rewind and a hand-off, and are stored once', async ({
  parley,
  model,
  scratch,
}) => {
  const paste = `${'A line of the log\n'.repeat(1000)}its needle`;
  scratch.write('dot.png', PIXEL_PNG);
  let replies = 0;
  model.script = () => [say(`Reply ${++replies}.`)];
  async function expectSentWhole(reply) {
    await expect(parley.transcript).toContainText(reply);
    await expect(parley.status).toContainText('Ready');
    await expect(parley.transcript.getByRole('img', { name: 'dot.png' })).toBeVisible();
    expect([paste, 'iVBORw0KGgo'].map((text) => model.requests.at(-1).includes(text))).toEqual([true, true]);
  }
  await parley.open();
  await drop(parley, [scratch.path('dot.png')]);
  await parley.paste(paste);
  await expect(chips(parley)).toHaveCount(2);
  await parley.restart('SIGKILL');
  await expect(chips(parley)).toHaveCount(2);
  await parley.send('Look');
  await expectSentWhole('Reply 1.');

  await parley.transcript.getByText('Look', { exact: true }).hover();
  await parley.button('Copy text').first().click();
  await expect.poll(() => parley.clipboard()).toBe(`${paste}\n\nLook`);
  await parley.button('Edit and go back').click();
  await parley.button('Go back and send').click();
  await expectSentWhole('Reply 2.');
  expect(readdirSync(join(scratch.data, 'attachments'))).toHaveLength(2);

  await parley.chooseFromMenu('handOff');
  await expect(parley.page.getByRole('checkbox', { name: /^Also send dot\.png/ })).toBeChecked();
  await parley.button('Send the brief').click();
  await expectSentWhole('Reply 3.');

  await parley.page.keyboard.press('ControlOrMeta+f');
  await parley.page.getByRole('searchbox', { name: 'Find in chat' }).fill('its needle');
  await expect(card(parley, 'Long text').getByText('its needle')).toBeInViewport();
});

test('a message that is sent while its paste is being stored takes it along', async ({ parley, model }) => {
  await parley.open();
  await parley.message.fill('Look');
  await parley.message.evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'long '.repeat(3000));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
  });
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests[0].userTexts.map((text) => text.trim().length)).toEqual([14_999, 4]);
});

test('a message that waits for an attachment is not sent without it', async ({ parley, model }) => {
  await parley.open();
  await parley.message.fill('Look');
  await parley.message.evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([Uint8Array.of(0xff)], 'clip.bin'));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
  });
  await expect(parley.page.getByText('clip.bin cannot be attached')).toBeVisible();
  await parley.message.pressSequentially(' anyway');
  await parley.message.press('Enter');
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests[0].userTexts).toEqual(['Look anyway']);
});

test('a command and a review comment are cards, live and after a restart', async ({ parley, scratch }) => {
  makeRepository(scratch);
  scratch.write('b.txt', 'one\ntwo\n');
  await parley.open();
  await parley.send('!cat README.md; exit 3');
  await parley.button('Show or hide changes').click();
  await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption('Uncommitted');
  await parley.button('Comment on line 2').click();
  await parley.page.keyboard.type('Why two?\n');
  await expect(chips(parley)).toHaveCount(2);
  await parley.converse('See', 'OK.');

  async function expectCards() {
    await expect(card(parley, 'Command')).toHaveText(/^cat README\.md; exit 3# Greeter.*\[exit code 3\]$/s);
    await expect(card(parley, 'Review comment')).toHaveText('b.txt:2Why two?two');
    await expect(parley.transcript.getByText('See', { exact: true })).toBeVisible();
  }
  await expectCards();
  await parley.restart();
  await expectCards();
});
