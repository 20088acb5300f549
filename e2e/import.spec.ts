import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyPath } from './recorder/conversation.ts';
import { numberedLines, SavedTranscript, thought } from './support/saved-transcript.ts';
import { callTool, run, say, think } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const chat = (parley, name) => parley.chats.getByRole('button', { name, exact: true });

test('saved transcripts are listed, followed, forked to go on, and kept after the CLI has deleted them', async ({
  parley,
  model,
  scratch,
}) => {
  const folder = (scratch.env.CLAUDE_CONFIG_DIR = join(scratch.root, 'config'));
  const saved = new SavedTranscript(scratch.project)
    .user('Remember heliotrope')
    .reply(thought('A flower.'), 'Noted.');
  const path = saved.save(folder);
  await parley.open();
  await chat(parley, 'Remember heliotrope').click();
  await expect(parley.transcript).toContainText('Noted.');

  saved.at = Date.now();
  saved.user('And another thing').command('ls', 'a.txt').reply('Listed.').save(folder);
  await expect(parley.transcript).toContainText(/Noted\..*And another thing.*Ran ls.*Listed\./s);
  new SavedTranscript('/elsewhere/other').user('Begun meanwhile').reply('Yes.').save(folder);
  await expect(chat(parley, 'Begun meanwhile')).toBeVisible();

  const original = readFileSync(path);
  await parley.converse('Which word?', 'OK.');
  expect(model.requests.at(-1).includes('heliotrope')).toBe(true);
  expect(readFileSync(path).equals(original)).toBe(true);

  await parley.restart();
  new SavedTranscript(scratch.project).user('After the restart').reply('Yes.').save(folder);
  await expect(chat(parley, 'After the restart')).toBeVisible();
  await expect(chat(parley, 'Remember heliotrope')).toHaveCount(1);
  await expect(parley.transcript.getByText('Which word?')).toHaveCount(1);

  await parley.end();
  rmSync(folder, { recursive: true });
  await parley.restart();
  await expect(parley.transcript).toContainText(/Noted\..*Listed\..*Which word\?/s);
});

test('a transcript opens as an argument, from the menu and by drop, and another file says what it is not', async ({
  parley,
  scratch,
}) => {
  const write = (name, text) => (writeFileSync(join(scratch.root, name), text), join(scratch.root, name));
  const saved = (word) =>
    write(
      `${word}.jsonl`,
      new SavedTranscript(scratch.project).user(word).reply(`Opened by ${word}.`).take(),
    );
  await parley.launch(saved('argument'));
  await expect(parley.transcript).toContainText('Opened by argument.');

  await parley.answerFileDialogs(saved('menu'));
  await parley.chooseFromMenu('openTranscript');
  await expect(parley.transcript).toContainText('Opened by menu.');

  const debugging = await parley.page.context().newCDPSession(parley.page);
  async function drop(path) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await debugging.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  await drop(saved('drop'));
  await expect(parley.transcript).toContainText('Opened by drop.');
  await drop(join(scratch.root, 'argument.jsonl'));
  await expect(parley.transcript).toContainText('Opened by argument.');
  await expect(chat(parley, 'argument')).toHaveCount(1);

  await parley.button('Trust folder').click();
  await drop(write('package.json', '{}'));
  await expect(parley.button('Remove attachment')).toBeVisible();
  await drop(write('session.json', readFileSync(historyPath('opencode'))));
  await expect(parley.transcript).toContainText('Still here.');

  await drop(write('prices.jsonl', '{"item":"tea","price":3}\n'));
  await expect(parley.page.getByText('prices.jsonl is not a transcript')).toBeVisible();
});

test('a chat exports as Markdown, and as JSONL that opens to the same transcript', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('long.txt', numberedLines(5000, { 4000: 'far down' }));
  model.reply(
    [think('Hmm.'), say('A <b>bold</b> plan.'), run('cat long.txt')],
    [callTool('Read', { file_path: scratch.path('README.md') })],
    [say('Done.')],
  );
  await parley.open();
  await parley.converse('Export me', 'Done.');
  const shown = await parley.transcript.innerText();

  const exported = async (command, name, ending) => {
    writeFileSync(join(scratch.root, name), '');
    await parley.answerFileDialogs(join(scratch.root, name));
    await parley.chooseFromMenu(command);
    await expect.poll(() => readFileSync(join(scratch.root, name), 'utf8')).toContain(ending);
    return readFileSync(join(scratch.root, name), 'utf8');
  };
  expect(await exported('exportMarkdown', 'chat.md', 'Done.')).toMatch(
    /^# Export me.*Hmm\..*A &lt;b>bold.*cat long\.txt.*far down.*Says hello/s,
  );
  await exported('exportJSONL', 'chat.jsonl', 'sessionEnd');

  await parley.end();
  for (const folder of [scratch.data, scratch.claudeFolder]) rmSync(folder, { recursive: true });
  await parley.launch(join(scratch.root, 'chat.jsonl'));
  await expect(parley.transcript).toContainText('Done.');
  expect(await parley.transcript.innerText()).toBe(shown);
  await parley.page.keyboard.press('ControlOrMeta+f');
  await parley.page.keyboard.type('far down');
  await expect(parley.transcript.getByText('far down')).toBeInViewport();
});
