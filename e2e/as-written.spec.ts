import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { gate, hangUp, pause, runOutOfTokens, say, think } from './support/steps.ts';
import { technicalProse } from './support/technical-prose.ts';
import { expect, test } from './support/test.ts';

const { raw } = String;

test('technical prose reaches the screen whole, and each kind of block runs in its own direction', async ({
  parley,
  model,
}) => {
  const prose = fc.sample(technicalProse, { seed: 15, numRuns: 12 });
  model.reply(
    [say(prose.join('\n\n'))],
    [
      say('> [!WARNING]\n> زبان `f(x)` خوب\n\n3. React היא ספרייה\n   שורה שנייה\n7. English\n\n'),
      say('| שם | ערך |\n|-|-|\n| א<br>ב | 1 |\n\n> ציטוט\n> ```\n> code();\n> ```\n\nEnd.'),
    ],
  );
  await parley.open();
  await parley.converse('Go', prose.at(-1));
  await expect(parley.transcript.locator('p')).toHaveText(prose);

  await parley.converse('More', 'End.');
  const at = (selector) => parley.transcript.locator(selector).first();
  for (const selector of ['blockquote', 'ol', 'li', 'table'])
    await expect(at(selector)).toHaveCSS('direction', 'rtl');
  for (const own of [at('code'), at('li + li'), parley.transcript.getByText('code', { exact: false }).last()])
    await expect(own).toHaveCSS('direction', 'ltr');
  await expect(at('blockquote')).toHaveText('Warningزبان f(x) خوب');
  await expect(at('li + li')).toHaveAttribute('value', '7');
  expect([await at('li').innerText(), await at('td').innerText()]).toEqual([
    'React היא ספרייה\nשורה שנייה',
    'א\nב',
  ]);
});

test('maths is typeset, and what cannot be typeset shows its source', async ({ parley, model }) => {
  const refused = [
    raw`$$\frac{1}{$$`,
    raw`$$\def\a{\a\a}\a$$`,
    `$$${raw`\cancelto{a}{`.repeat(40)}x${'}'.repeat(40)}$$`,
    raw`$$\href{https://example.com}{x}$$`,
  ];
  const good = raw`So \(f'(x) = 50% \cdot y\) and \(\text{<img src=x>}\).`;
  model.reply([say([...refused, good].join('\n\n'))]);
  await parley.open();
  await parley.send('Formulas');
  await expect(parley.transcript.locator('math')).toHaveText([/50%.*y/, /<img\ssrc=x>/]);
  await expect(parley.transcript.getByTitle('This formula cannot be typeset.')).toHaveText(refused);

  await parley.page.keyboard.press('ControlOrMeta+F');
  await parley.page.keyboard.type('cdot');
  const marked = () => [...(CSS.highlights.get('current-match') ?? [])].map(String).join();
  await expect.poll(() => parley.page.evaluate(marked)).toMatch(/^f.*50%.*y$/);
});

test('a reply that the limit on tokens cuts is one text: live, reloaded, exported and imported', async ({
  parley,
  model,
  scratch,
}) => {
  const more = gate();
  model.reply(
    [say('```py\n# one\nclass Heli'), runOutOfTokens],
    [think('Go on.'), say('otrope:\n# two\n'), runOutOfTokens],
    [say('# lost'), pause(500), hangUp],
    [say('# three\n'), more, say('```\n\nThat is **all**.')],
  );
  async function expectOneText() {
    await expect(parley.transcript.locator('strong')).toHaveText(['all']);
    await expect(parley.transcript).toContainText('# oneclass Heliotrope:# two# threeThat is');
    await expect(parley.button('Copy code')).toHaveCount(1);
  }
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('# two# three');
  more.open();
  await expect(parley.status).toContainText('Ready');
  await expectOneText();
  await parley.restart();
  await expectOneText();

  await parley.page.keyboard.press('ControlOrMeta+Shift+F');
  const search = parley.page.getByRole('dialog', { name: 'Search all chats' });
  await search.getByRole('combobox', { name: 'Search all chats' }).fill('"class heliotrope"');
  await expect(search.locator('mark')).toHaveText(['class Heliotrope']);
  await parley.page.keyboard.press('Escape');

  const exported = join(scratch.root, 'chat.md');
  await parley.answerFileDialogs(exported);
  await parley.chooseFromMenu('exportMarkdown');
  await expect(() =>
    expect(readFileSync(exported, 'utf8')).toContain('```py\n# one\nclass Heliotrope:\n# two\n# three\n```'),
  ).toPass();

  const projects = join(scratch.claudeFolder, 'projects');
  const saved = readdirSync(projects, { recursive: true }).find((name) => name.endsWith('.jsonl'));
  await parley.end();
  rmSync(scratch.data, { recursive: true });
  await parley.launch(join(projects, saved));
  await expectOneText();
});

test('workers that fail to load leave plain text, and are tried again for what comes later', async ({
  parley,
  model,
}) => {
  const reply = (name) => [say(`\`\`\`ts\nconst ${name} = 1;\n\`\`\`\n\n$$${name}^2$$`)];
  model.reply(reply('x'), reply('y'));
  await parley.open();
  const restoreWorkers = await parley.page.evaluateHandle(() => {
    const Working = Worker;
    window.Worker = class extends Working {
      constructor() {
        super('missing.js', { type: 'module' });
      }
    };
    return () => (window.Worker = Working);
  });
  await parley.converse('First', 'const x = 1;');
  await expect(parley.transcript.getByTitle('This formula cannot be typeset.')).toHaveText('$$x^2$$');

  await restoreWorkers.evaluate((restore) => void restore());
  await parley.send('Second');
  await expect(parley.transcript.locator('math')).toHaveText(/2/);
  await expect(parley.transcript.getByText('const y = 1;').locator('[class*=keyword]').first()).toBeVisible();
});
