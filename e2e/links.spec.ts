import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

async function watchDesktop(parley) {
  await parley.app.evaluate(({ shell, Menu }) => {
    globalThis.opened = [];
    for (const name of ['openExternal', 'showItemInFolder', 'openPath'])
      shell[name] = async (target) => void globalThis.opened.push(`${name} ${target}`);
    Menu.prototype.popup = function () {
      globalThis.menu = this;
    };
  });
  return {
    opened: () => parley.app.evaluate(() => globalThis.opened.splice(0)),
    menu: () => parley.app.evaluate(() => globalThis.menu?.items.map(({ label }) => label).filter(Boolean)),
    choose: (label) =>
      parley.app.evaluate(
        (_, wanted) => void globalThis.menu.items.find((item) => item.label === wanted).click(),
        label,
      ),
  };
}

test('a path opens at its line if the file exists, and is text until it does', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('my notes.md', '');
  scratch.write('src/__init__.py', '');
  writeFileSync(join(scratch.home, 'own.txt'), '');
  model.reply([
    say(
      'See src/greet.js:2, `README.md` (lines 3–4), **my notes.md**, ~/own.txt#L5 and `src/`.\n\n' +
        `- [\`README.md\`](file://${scratch.project}/my%20notes.md#L6)\n\n` +
        'Not `src`, [this](gone.ts) or later.ts:7.',
    ),
  ]);
  await parley.open();
  await parley.changeSettings((field) => field('Open files in').selectOption('vscode'));
  const { opened } = await watchDesktop(parley);
  await parley.converse('Go', 'later.ts');
  const links = parley.transcript.getByRole('link');
  await expect(links).toHaveText([
    'src/greet.js:2',
    'README.md',
    'my notes.md',
    '~/own.txt#L5',
    'src/',
    'README.md',
  ]);

  scratch.write('later.ts', '');
  await expect(links.last()).toHaveText('later.ts:7');
  const editor = `openExternal vscode://file${scratch.project}`;
  const expected = [
    `${editor}/src/greet.js:2`,
    `${editor}/README.md:3`,
    `${editor}/my%20notes.md`,
    `openExternal vscode://file${scratch.home}/own.txt:5`,
    `showItemInFolder ${scratch.path('src')}`,
    `${editor}/my%20notes.md:6`,
    `${editor}/later.ts:7`,
  ];
  for (const [index, target] of expected.entries()) {
    await links.nth(index).click();
    await expect.poll(opened).toEqual([target]);
  }
});

test('links, paths and selections have a context menu', async ({ parley, model, scratch }) => {
  model.reply([say('[Docs](https://example.com/docs) and src/greet.js:2\n\nWords.')]);
  await parley.open();
  const { opened, menu, choose } = await watchDesktop(parley);
  await parley.converse('Go', 'Words.');
  const rightClick = (name) => parley.transcript.getByRole('link', { name }).click({ button: 'right' });

  await rightClick('Docs');
  await expect.poll(menu).toEqual(expect.arrayContaining(['Open Link', 'Copy Link']));
  await choose('Copy Link');
  await expect.poll(() => parley.clipboard()).toBe('https://example.com/docs');

  await rightClick('greet.js');
  await expect.poll(menu).toContain('Copy Path');
  await choose('Copy Path');
  await expect.poll(() => parley.clipboard()).toBe(scratch.path('src/greet.js'));
  await choose((await menu()).find((label) => label.startsWith('Reveal')));
  await expect.poll(opened).toEqual([`showItemInFolder ${scratch.path('src/greet.js')}`]);

  await parley.transcript.getByText('Words.').selectText();
  await parley.transcript.getByText('Words.').click({ button: 'right', position: { x: 10, y: 10 } });
  await expect.poll(menu).toEqual(['Copy', 'Select All']);
});
