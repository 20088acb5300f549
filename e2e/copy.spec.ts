import { SavedTranscript } from './support/saved-transcript.ts';
import { say } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { paragraphs } from './support/transcript.ts';

/** As the Edit menu does. */
const edit = (parley, command) =>
  parley.app.evaluate(
    ({ BrowserWindow }, name) => BrowserWindow.getAllWindows()[0].webContents[name](),
    command,
  );

async function copied(parley) {
  await parley.app.evaluate(({ clipboard }) => clipboard.clear());
  await edit(parley, 'copy');
  await expect.poll(() => parley.clipboard()).not.toBe('');
  return parley.clipboard();
}

/** Selects from the start of some words to the end of others. With no `to`, the selection keeps its end. */
const select = (parley, from, to) =>
  parley.transcript.evaluate(
    (log, [first, last]) => {
      function pointOf(words, isEnd) {
        const texts = document.createTreeWalker(log, NodeFilter.SHOW_TEXT);
        while (texts.nextNode())
          if (texts.currentNode.data.includes(words))
            return [texts.currentNode, texts.currentNode.data.indexOf(words) + (isEnd ? words.length : 0)];
        throw new Error(`"${words}" is not drawn.`);
      }
      const { focusNode, focusOffset } = getSelection();
      getSelection().setBaseAndExtent(
        ...pointOf(first, false),
        ...(last ? pointOf(last, true) : [focusNode, focusOffset]),
      );
    },
    [from, to],
  );

const REPLY = `## Plan ahead

Use **bold words**, \`snake_case\`, [a link](https://example.com/a) and \\(x^2\\) in a*b today.

3. First step
   - [x] Inner one
   - Inner *two*
4. Second step

   \`\`\`text
   nested alpha

   nested omega
   \`\`\`

> [!NOTE]
> Quoted line
> goes on

| Name | Size |
| --- | --: |
| ant | 1 \\| 2 |
| bee | **30** |

\`\`\`text
top alpha

  top omega
\`\`\`

The end.`;

test('a copied selection keeps its Markdown, and code or plain words stay as they are', async ({
  parley,
  model,
}) => {
  model.reply([say(REPLY)]);
  await parley.open();
  await parley.resize(1180, 950);
  await parley.converse('Go on', 'The end.');
  await expect(parley.transcript.locator('math')).toBeVisible();

  for (const [from, to, expected] of [
    ['Plan ahead', 'The end.', REPLY],
    ['words', 'a*b', '**words**, `snake_case`, [a link](https://example.com/a) and \\(x^2\\) in a*b'],
    ['snake_case', 'snake_case', 'snake_case'],
    ['one', 'Second', '3. - [x] one\n   - Inner *two*\n4. Second'],
    ['Second', 'nested omega', 'Second step\n\n```text\nnested alpha\n\nnested omega\n```'],
    ['nested alpha', 'nested omega', 'nested alpha\n\nnested omega'],
    ['line', 'ant', '> [!NOTE]\n> line\n> goes on\n\n| Name | Size |\n| --- | --: |\n| ant |  |'],
    ['ant', '30', '| Name | Size |\n| --- | --: |\n| ant | 1 \\| 2 |\n| bee | **30** |'],
    ['top alpha', 'top om', 'top alpha\n\n  top om'],
    ['top omega', 'The', '```text\ntop omega\n```\n\nThe'],
    ['Go on', 'Plan', 'Go on\n\n## Plan'],
  ]) {
    await select(parley, from, to);
    expect.soft(await copied(parley)).toBe(expected);
  }

  await parley.transcript.getByText('top omega').click({ clickCount: 3 });
  expect(await copied(parley)).toBe('  top omega');
});

test('a copy across rows that are no longer drawn is their source', async ({ parley, model }) => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const code = `\`\`\`js\n${lines(90, (index) => `call(${index});`)}\n${'x'.repeat(4500)}\n\`\`\``;
  const middle = [
    paragraphs(0, 40).trim(),
    code,
    `1. Run:\n\n${code.replace(/^/gm, '   ')}\n\n2. Check`,
    `| n | square |\n| - | - |\n${lines(60, (index) => `| ${index} | *${index ** 2}* |`)}`,
    lines(300, (index) => `- item **${index}**`),
    '$$\ny = a*b\n$$',
    'Long and *winding* words. '.repeat(400).trim(),
    paragraphs(40, 80).trim(),
  ].join('\n\n');
  model.reply([say(`From **here** on.\n\n${middle}\n\nUp to \`there\` and no further.`)]);
  await parley.open();
  await parley.converse('Go', 'no further');
  await select(parley, 'Up to', 'there');
  await parley.transcript.evaluate((log) => (log.scrollTop = 0));
  await expect(parley.transcript.getByText('From here')).toBeVisible();
  await select(parley, 'here');
  await expect(parley.transcript.getByText('call(45)')).toHaveCount(0);
  expect(await copied(parley)).toBe(`**here** on.\n\n${middle}\n\nUp to \`there\``);
});

test('Select All copies the turns that are not loaded too, and in a field selects only the field', async ({
  parley,
  scratch,
}) => {
  const saved = new SavedTranscript(scratch.project);
  for (let turn = 0; turn < 60; turn++)
    saved
      .user(`Prompt ${turn}`)
      .command(`echo ${turn}`, 'printed')
      .reply(`Reply *${turn}* <b>\n\n${paragraphs(0, 100)}`);
  await parley.launch(saved.save(scratch.claudeFolder));
  await parley.transcript.getByText('Paragraph 98.').click();
  await parley.page.keyboard.press('ControlOrMeta+a');
  const whole = await copied(parley);
  expect(whole.match(/Prompt \d+|Reply \*\d+\* <b>|echo \d+/g)).toEqual(
    Array.from({ length: 60 }, (_, turn) => [`Prompt ${turn}`, `echo ${turn}`, `Reply *${turn}* <b>`]).flat(),
  );

  await parley.message.fill('My draft');
  await edit(parley, 'selectAll');
  expect(await copied(parley)).toBe('My draft');
  await parley.transcript.focus();
  await edit(parley, 'selectAll');
  expect(await copied(parley)).toBe(whole);
});
