import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { paragraphs, topRow } from './support/transcript.ts';

function expectSamePlace({ text, offset }, expected) {
  expect(text).toEqual(expected.text);
  // Rows have fractional heights, and a scroll position is whole pixels.
  expect(Math.abs(offset - expected.offset)).toBeLessThanOrEqual(1);
}

test('when the agent no longer has the session, the chat says so and goes on', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply([say('Noted.')]);
  await parley.open();
  await parley.converse('Remember heliotrope', 'Noted.');
  await parley.end();
  rmSync(join(scratch.home, '.claude/projects'), { recursive: true });

  await parley.restart();
  await parley.converse('Which word?', 'OK.');
  await expect(parley.transcript).toContainText(/Noted\..*no longer has this conversation.*Which word\?/s);
  expect(model.requests.at(-1).includes('heliotrope')).toBe(false);
});

test('a long chat opens on its last turns, and pages back without moving the row being read', async ({
  parley,
  model,
}) => {
  // Padding that is stored but not drawn makes each turn most of a page.
  model.script = ({ prompt }) => [
    say(`${paragraphs(Number(prompt) * 40, Number(prompt) * 40 + 40)}${' '.repeat(70_000)}`),
  ];
  await parley.open();
  for (let turn = 0; turn < 6; turn++) await parley.converse(String(turn), `Paragraph ${turn * 40 + 39}.`);
  const height = () => parley.transcript.evaluate((log) => log.scrollHeight);
  const wholeHeight = await height();

  await parley.restart();
  await expect(parley.transcript.getByText('Paragraph 239.')).toBeInViewport();
  const pageHeight = await height();
  expect(pageHeight).toBeLessThan(wholeHeight / 2);

  // The first row of the loaded page is in view before the earlier page can have come.
  const reading = await parley.transcript.evaluate((log) => {
    log.scrollTop = 0;
    return log.scrollHeight;
  });
  await expect.poll(height).toBeGreaterThan(reading * 1.5);
  expectSamePlace(await topRow(parley), { text: expect.stringMatching(/^4/), offset: 0 });

  await expect(async () => {
    await parley.transcript.evaluate((log) => (log.scrollTop = 0));
    await expect(parley.transcript.getByText('Paragraph 0.')).toBeInViewport({ timeout: 500 });
  }).toPass();

  // Home and a new prompt each cross the chat without loading what lies between.
  await parley.transcript.press('End');
  await parley.transcript.press('Home');
  await expect(parley.transcript.getByText('Paragraph 0.')).toBeInViewport();
  expect(await height()).toBeLessThan(wholeHeight / 2);
  await expect(async () => {
    await parley.transcript.press('PageDown');
    await expect(parley.transcript.getByText('Paragraph 100.')).toBeAttached({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await parley.send('6');
  await expect(parley.transcript.getByText('Paragraph 279.')).toBeInViewport();
});

test('the row, offset, draft and open cards are the same after switching chats, and after a crash', async ({
  parley,
  model,
}) => {
  model.reply([say(paragraphs(0, 60)), run('echo inside the card')], [say(paragraphs(60, 72))]);
  await parley.open();
  await parley.converse('First chat', 'Paragraph 71.');
  await parley.button(/^Ran echo/).click();
  await parley.transcript.hover();
  await parley.page.mouse.wheel(0, -233);
  await parley.message.fill('My draft');
  const reading = await topRow(parley);
  async function expectSame() {
    await expect(parley.message).toHaveValue('My draft');
    expectSamePlace(await topRow(parley), reading);
    await expect(parley.button(/^Ran echo/)).toHaveAttribute('aria-expanded', 'true');
  }

  await parley.newChat();
  await expect(parley.message).toHaveValue('');
  await parley.chats.getByRole('button', { name: 'First chat' }).click();
  await expectSame();
  await parley.restart('SIGKILL');
  await expectSame();
});

test('a deleted chat can be brought back, and once it cannot, its text is in no file', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply([say('The answer is xylophonic.')]);
  const isOnDisk = (text) =>
    readdirSync(scratch.data, { recursive: true, withFileTypes: true }).some(
      (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text),
    );
  const remove = async () => {
    await parley.button('Chat actions').click();
    await parley.page.getByRole('menuitem', { name: 'Delete' }).click();
    await expect(parley.chats).not.toContainText('quixotic');
  };
  await parley.open();
  await parley.converse('A quixotic question', 'xylophonic');

  await remove();
  await parley.button('Undo').click();
  await expect(parley.transcript).toContainText('xylophonic');
  await remove();
  expect(['quixotic', 'xylophonic'].map(isOnDisk)).toEqual([true, true]);
  await expect
    .poll(() => ['quixotic', 'xylophonic'].map(isOnDisk), { timeout: 30_000 })
    .toEqual([false, false]);
});

const SPOILED = {
  // Bytes 60 to 63 of the header are `user_version`.
  newer: [(bytes) => bytes.fill(99, 63, 64), 'newer version of Parley'],
  damaged: [(bytes) => bytes.fill(0xab, 4096, 16_384), 'is damaged'],
};

for (const [kind, [spoil, message]] of Object.entries(SPOILED)) {
  test(`a ${kind} history gets a clear message and is left as it is`, async ({ parley, scratch }) => {
    await parley.open();
    await parley.converse('Go', 'OK.');
    await parley.end();
    const path = join(scratch.data, 'journal.db');
    const spoiled = spoil(readFileSync(path));
    writeFileSync(path, spoiled);

    await parley.launch(scratch.project);
    await expect(parley.alert).toContainText(message);
    await parley.end();
    expect(readFileSync(path).equals(spoiled)).toBe(true);
  });
}

test('when the journal cannot be written the turn stops and says so, and nothing is lost', async ({
  parley,
  model,
  scratch,
}) => {
  const more = gate();
  model.reply([say('Stored before.'), more, say(' Held back.'), gate()]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Stored before.');

  // A second writer's lock fails every write, as a full disk does, and needs no privileges.
  await parley.app.evaluate(
    (_, path) => {
      globalThis.rival = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
      globalThis.rival.exec('BEGIN IMMEDIATE');
    },
    join(scratch.data, 'journal.db'),
  );
  more.open();
  await expect(parley.page.getByText('Parley cannot save')).toBeVisible();
  await expect(parley.spinners).toHaveCount(0);
  await expect(parley.transcript).not.toContainText('Held back.');
  await expect.poll(() => parley.agentProcesses()).toEqual([]);
  await parley.message.fill('Typed meanwhile');
  expect(await parley.quitAnswering('Cancel')).toBe('Parley cannot save your latest words.');

  await parley.app.evaluate(() => globalThis.rival.close());
  await parley.button('Try saving again').click();
  await expect(parley.page.getByText('Parley cannot save')).toBeHidden();
  await expect(parley.transcript).toContainText('Stored before. Held back.');
  await parley.restart('SIGKILL');
  await expect(parley.transcript).toContainText('Stored before. Held back.');
  await expect(parley.message).toHaveValue('Typed meanwhile');
});
