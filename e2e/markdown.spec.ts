import { countRequests } from './support/count-requests.ts';
import { RICH_MARKDOWN } from './support/samples.ts';
import { cite, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { paragraphs, topRow } from './support/transcript.ts';

test('GFM streams with no raw mark ever on screen, and code can be copied', async ({ parley, model }) => {
  model.reply([say(RICH_MARKDOWN, { characters: 3, intervalMs: 35 })]);
  await parley.open();
  await parley.transcript.evaluate((log) => {
    window.flashes = [];
    new MutationObserver(() => {
      const prose = [...log.querySelectorAll('p, li, td, th, h4')].map(({ textContent }) => textContent);
      window.flashes.push(...prose.filter((text) => /[*`~#|[\]]/.test(text)));
    }).observe(log, { subtree: true, childList: true, characterData: true });
  });
  await parley.converse('Go', 'The end.');
  expect(await parley.page.evaluate(() => window.flashes)).toEqual([]);

  await expect(parley.transcript.getByRole('cell', { name: '4' })).toHaveCSS('text-align', 'right');
  await expect(parley.transcript.getByRole('checkbox', { checked: true })).toHaveCount(1);
  await expect(parley.transcript.locator('ul ol ul li')).toHaveText('and nested');
  await parley.button('Copy code').first().click();
  await expect.poll(() => parley.clipboard()).toMatch(/^\/\/ Doubles it\nconst double.*;$/);
});

test('a diagram is drawn in a sandbox on first use, can reach nothing, and a broken one says why', async ({
  parley,
  model,
}) => {
  const server = await countRequests();
  const fence = (source) => `\`\`\`mermaid\n${source}\n\`\`\`\n\n`;
  const label = `<img src='${server.url}'>Start`;
  model.reply(
    [say('Plain.')],
    [
      say(
        fence(`flowchart LR\n  A["${label}"] --> B\n  click A href "javascript:alert(1)"`) +
          fence('flowchart LR\n  A -->'),
      ),
    ],
  );
  await parley.open();
  await parley.converse('First', 'Plain.');
  await expect(parley.page.locator('iframe')).toHaveCount(0);

  await parley.converse('Draw', 'This diagram cannot be drawn');
  const picture = parley.transcript.getByRole('img', { name: 'Diagram' });
  expect(
    await picture.evaluate((image) => image.decode().then(() => decodeURIComponent(image.src))),
  ).toContain('Start');
  await expect(parley.page.locator('iframe')).toHaveAttribute('sandbox', 'allow-scripts');
  expect(await parley.page.frames()[1].evaluate(() => [window.origin, typeof window.parley])).toEqual([
    'null',
    'undefined',
  ]);
  expect(server.hits()).toBe(0);
  server.close();
});

test('citations stay inside their sentence, and list their sources', async ({ parley, model }) => {
  model.reply([
    say('Water boils at 100 °C'),
    cite('Physics', 'https://example.com/a'),
    say(', but less up high'),
    cite('Peaks', 'https://example.com/b'),
    say('.'),
  ]);
  await parley.open();
  await parley.converse('Go', 'Peaks');
  await expect(parley.transcript.locator('p')).toHaveText(['Water boils at 100 °C[1], but less up high[2].']);
  await expect(parley.transcript.getByRole('link', { name: '[2]' })).toHaveAttribute(
    'href',
    'https://example.com/b',
  );
});

for (const [kind, opening, growth] of [
  ['a paragraph', 'Keep these words selected', ' and *more* words'],
  ['a line of code', '```js\nKeep these words selected', ' + "more"'],
]) {
  test(`a selection in ${kind} survives its growing and its end`, async ({ parley, model }) => {
    const selected = gate();
    model.reply([
      say(opening),
      selected,
      say(`${growth.repeat(10)}\n\nFinis`, { characters: 4, intervalMs: 20 }),
    ]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.transcript).toContainText('words selected');
    await parley.transcript.getByText('words selected').evaluate((element) => {
      document.activeElement.blur();
      const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
      const start = text.data.indexOf('these words');
      getSelection().setBaseAndExtent(text, start, text, start + 'these words'.length);
      return new Promise((resolve) => setTimeout(resolve, 50));
    });
    selected.open();
    await expect(parley.status).toContainText('Ready');
    expect(await parley.page.evaluate(() => String(getSelection()))).toBe('these words');
  });
}

test('a card that opens leaves the row being read where it is, while a reply streams', async ({
  parley,
  model,
}) => {
  const more = gate();
  model.reply([say(paragraphs(0, 40)), run('seq 1 20')], [say('After.\n\n'), more, say(paragraphs(40, 80))]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('After.');
  const reading = await topRow(parley);
  await parley.button(/^Ran seq/).click();
  await expect(parley.transcript.getByText('20', { exact: true }).last()).toBeAttached();
  more.open();
  await expect(parley.status).toContainText('Ready');
  // Rows have fractional heights, and a scroll position is a whole number.
  const { text, offset } = await topRow(parley);
  expect([text, Math.abs(offset - reading.offset) <= 1]).toEqual([reading.text, true]);

  // Following resumes when the user scrolls back to the end.
  await expect(async () => {
    await parley.page.mouse.wheel(0, 5000);
    await expect(parley.button('Jump to latest')).toBeHidden({ timeout: 500 });
  }).toPass();
});
