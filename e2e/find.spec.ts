import { numberedLines, SavedTranscript, thought } from './support/saved-transcript.ts';
import { run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { paragraphs } from './support/transcript.ts';

const count = (parley) => parley.page.locator('search output');

/** The line around the current match, if nothing covers it or has scrolled it away. */
const marked = (parley) =>
  parley.page.evaluate(() => {
    const [range] = CSS.highlights.get('current-match') ?? [];
    const { left, top, width, height } = range?.getBoundingClientRect() ?? {};
    const element = range?.startContainer.parentElement;
    const isInSight = element && document.elementFromPoint(left + width / 2, top + height / 2) === element;
    return isInSight
      ? `${range.cloneContents().textContent} in ${element.closest('p, div').textContent}`
      : null;
  });

async function find(parley, query) {
  await parley.page.keyboard.press('ControlOrMeta+f');
  await parley.page.getByRole('searchbox', { name: 'Find in chat' }).fill(query);
}

function longChat(scratch) {
  const saved = new SavedTranscript(scratch.project)
    .user('The oldest needle')
    .reply(thought('A needle in thought.'))
    .command('make', numberedLines(900, { 400: 'one needle, deep', 800: 'another needle, deeper' }))
    .edit(scratch.path('a.js'), numberedLines(60), numberedLines(60, { 30: 'const needle = 1;' }))
    .reply(`${paragraphs(0, 40)}The last **needle** of that turn.`);
  for (let turn = 1; turn < 150; turn++)
    saved.user(`Prompt ${turn}`).command('true', numberedLines(100)).reply(`Reply ${turn}.`);
  saved.save(scratch.claudeFolder);
}

test('Find reaches a word deep inside a collapsed output in the oldest turn of a long chat', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('log.txt', numberedLines(20_000, { 15_000: 'here lies quetzalcoatl' }));
  model.reply([run('cat log.txt')], [say('Reply 0.')]);
  // Padding that is stored but not drawn makes each turn most of a page.
  model.script = ({ prompt }) => [say(`${paragraphs(0, 20)}Reply ${prompt}.${' '.repeat(70_000)}`)];
  await parley.open();
  for (let turn = 0; turn < 7; turn++) await parley.converse(String(turn), `Reply ${turn}.`);
  await parley.restart();

  await find(parley, 'ZALCO');
  await expect(count(parley)).toHaveText('1 of 1');
  await expect.poll(() => marked(parley)).toBe('zalco in here lies quetzalcoatl');
  await parley.page.keyboard.press('Escape');
  await expect(parley.message).toBeFocused();
  expect(await marked(parley)).toBe(null);
});

test('Find steps through prompts, thinking, output, diffs and replies, and the outline jumps to a prompt', async ({
  parley,
  scratch,
}) => {
  longChat(scratch);
  await parley.open();
  await parley.chats.getByRole('button', { name: 'The oldest needle' }).click();
  await expect(parley.transcript).toContainText('Reply 149.');
  await find(parley, 'needle');
  await expect(count(parley)).toHaveText('6 of 6');
  const lines = [
    'The oldest needle',
    'A needle in thought.',
    'one needle, deep',
    'another needle, deeper',
    'const needle = 1;',
    'The last needle of that turn.',
  ];
  for (const [index, line] of lines.entries()) {
    await parley.page.keyboard.press('Enter');
    await expect(count(parley)).toHaveText(`${index + 1} of 6`);
    await expect.poll(() => marked(parley)).toBe(`needle in ${line}`);
  }
  await find(parley, 'needle OR haystack');
  await expect(count(parley)).toHaveText('No matches');

  await parley.page.keyboard.press('ControlOrMeta+Shift+O');
  await expect(parley.page.getByRole('dialog')).toContainText('150 prompts');
  await parley.page.keyboard.type('prompt 77');
  await parley.page.keyboard.press('Enter');
  await expect(parley.transcript.getByText('Prompt 77')).toBeInViewport();
  await expect(parley.transcript.getByText('Reply 77.')).toBeInViewport();
});

test('Search covers every chat, filters, and opens a hit at its match', async ({
  parley,
  model,
  scratch,
}) => {
  longChat(scratch);
  new SavedTranscript('/elsewhere/other')
    .user('Another project')
    .reply('针在这里, a needle.')
    .save(scratch.claudeFolder);
  model.reply([say('A fresh needle.')]);
  await parley.open();
  await parley.converse('Just now', 'fresh');

  await parley.page.keyboard.press('ControlOrMeta+Shift+F');
  const dialog = parley.page.getByRole('dialog', { name: 'Search all chats' });
  const [field, hits] = [
    dialog.getByRole('combobox', { name: 'Search all chats' }),
    dialog.getByRole('listbox').getByRole('option'),
  ];
  await field.fill('针');
  await expect(hits).toHaveText([/Another project.*针在这里/]);
  await field.fill('eedl');
  await expect(dialog).toContainText('7 results');
  await dialog.getByLabel('Project').selectOption('project');
  await dialog.getByLabel('Kind').selectOption('Reply');
  await expect(hits).toHaveCount(2);
  await expect(dialog).toContainText('A fresh needle.');

  await dialog.getByLabel('Kind').selectOption('Tool output');
  await field.fill('needle, deeper');
  await expect(hits).toHaveText([/The oldest needle.*another needle, deeper/]);
  await field.press('Enter');
  await expect.poll(() => marked(parley)).toBe('needle, deeper in another needle, deeper');
});

test('Search takes words as people type them, and Find marks the same ones', async ({ parley, scratch }) => {
  new SavedTranscript(scratch.project)
    .line({ type: 'custom-title', customTitle: 'Menu rewrite' })
    .user('Look at the menu')
    .reply(`A café.\n\nStraße: the **crème** brûlée isn’t in the cafe\u0301 list.\n\n${paragraphs(0, 60)}`)
    .command('cat menu', numberedLines(900, { 100: 'tarte', 500: 'warm tarte', 501: '   tatin' }))
    .save(scratch.claudeFolder);
  await parley.open();
  const field = parley.page.getByRole('combobox', { name: 'Search all chats' });
  const allMarked = (name) =>
    parley.page.evaluate((own) => Array.from(CSS.highlights.get(own) ?? [], String), name);
  async function choose(query, marks) {
    await parley.page.keyboard.press('ControlOrMeta+Shift+F');
    await field.fill(query);
    await expect(parley.page.getByRole('dialog').locator('mark')).toHaveText(marks);
    await field.press('Enter');
  }

  await choose('rewrite', ['rewrite']);
  await expect(parley.page.locator('main')).toContainText('Menu rewrite');

  await choose("isn't cafe", ['isn’t', 'cafe\u0301']);
  await expect(count(parley)).toHaveText('1 of 1');
  await expect.poll(() => marked(parley)).toMatch(/^isn’t in Straße/);
  expect(await allMarked('match')).toEqual(['café', 'isn’t', 'cafe\u0301']);

  await choose('“creme brulee”', ['crème brûlée']);
  await expect.poll(() => allMarked('current-match')).toEqual(['crème brûlée']);

  await choose('"tarte tatin"', ['tarte tatin']);
  await expect.poll(() => allMarked('current-match')).toEqual([expect.stringMatching(/^tarte\s+tatin$/)]);
});

test('Find leaves the end of the chat for a match in a closed card just above the view', async ({
  parley,
  model,
}) => {
  model.reply([run('seq 1000 1200')], [say('Counted.')], [say(`${'Filler\n\n'.repeat(14)}End.`)]);
  await parley.open();
  await parley.converse('First', 'Counted.');
  await parley.converse('Second', 'End.');
  await find(parley, '1150');
  await expect(parley.transcript.getByText('1150')).toBeInViewport();
});
