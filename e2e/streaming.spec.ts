import { fail, gate, hangUp, pause, say, spend, think } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('text appears while the model is still sending it, and exactly once', async ({ parley, model }) => {
  const rest = gate();
  model.reply([say('The first **half**'), rest, say(' and the second half.')]);
  await parley.open();
  await parley.send('Hello');

  await expect(parley.transcript.locator('strong')).toHaveText('half');
  await expect(parley.transcript.locator('[data-caret]')).toHaveCount(1);
  await expect(parley.status).toContainText('Writing');
  await expect(parley.transcript).not.toContainText('second');

  rest.open();
  await expect(parley.status).toContainText('Ready');
  await expect(parley.transcript.locator('p')).toHaveText(['The first half and the second half.']);
  await expect(parley.transcript.locator('[data-caret]')).toHaveCount(0);
  await expect(parley.button('Stop')).toBeHidden();
  await expect(parley.message).toHaveValue('');
});

test('collapsed thinking draws nothing as it grows, and opens with its duration', async ({
  parley,
  model,
}) => {
  const [more, answer] = [gate(), gate()];
  model.reply([
    think('First. '),
    more,
    think('Deeper. '.repeat(40), { characters: 8, intervalMs: 10 }),
    answer,
    say('Four.'),
  ]);
  await parley.open();
  await parley.send('Sum');
  await expect(parley.button('Thinking…')).toBeVisible();
  await expect(parley.status).toContainText('Thinking');

  // Waiting for the batches themselves shows that the deltas did reach the window.
  await parley.transcript.evaluate(async (log) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    Object.assign(window, { mutations: 0, received: '' });
    new MutationObserver((records) => (window.mutations += records.length)).observe(log, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    window.parley.onPush(({ update }) => (window.received += update?.events ?? ''));
  });
  more.open();
  await parley.page.waitForFunction(() => window.received.split('Deeper').length > 40);
  expect(await parley.page.evaluate(() => window.mutations)).toBe(0);

  answer.open();
  await parley.button(/^Thought for [\d.]+ s/).click();
  await expect(parley.transcript).toContainText(`First. ${'Deeper. '.repeat(40).trim()}`);
  expect(model.requests[0].body.thinking.display).toBe('summarized');
});

test('thinking that arrives empty shows its duration and nothing to open', async ({ parley, model }) => {
  model.reply([think(''), pause(200), say('Done.')]);
  await parley.open();
  await parley.converse('Go', 'Done.');
  await expect(parley.transcript).toContainText('Thought for');
  await expect(parley.button(/^Thought/)).toHaveCount(0);
});

test('a 529 shows a retry banner, which goes when the reply comes', async ({ parley, model }) => {
  const recovery = gate();
  model.reply([fail(529)], [recovery, say('Recovered.')]);
  await parley.open();
  await parley.send('Go');
  const banner = parley.page.getByText(/overloaded \(529\)/);
  await expect(banner).toBeVisible();
  recovery.open();
  await expect(parley.transcript).toContainText('Recovered.');
  await expect(banner).toBeHidden();
});

test('text from a broken stream gives way to the retry', async ({ parley, model }) => {
  const seen = gate();
  model.reply([say('Doomed words'), seen, hangUp], [say('Second attempt.')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText('Doomed words');
  seen.open();
  await expect(parley.transcript.locator('p')).toHaveText(['Second attempt.']);
});

test('a pasted megabyte reaches the model byte for byte', async ({ parley, model }) => {
  const controls = String.fromCharCode(...Array.from({ length: 31 }, (_, index) => index + 1), 0x7f);
  const text = ` ${`世界 🙂 é "quoted" \\ \u2028\r\n${controls}`.repeat(18_000)}\n`;
  expect(Buffer.byteLength(text)).toBeGreaterThan(1_000_000);
  await parley.open();
  await parley.paste(text);
  await expect(parley.page.getByRole('list', { name: 'Attachments' })).toContainText('characters');
  await expect(parley.message).toHaveValue('');
  await parley.message.press('Enter');
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests[0].userTexts.map((sent) => sent === text)).toEqual([true]);
});

test('compaction leaves a divider, and a costly chat an alert that stays dismissed', async ({
  parley,
  model,
}) => {
  model.reply([say('Long and dear.'), spend(100_000)], [say('<summary>A summary.</summary>')]);
  await parley.open();
  await parley.converse('Go', 'Long and dear.');
  const alert = parley.page.getByText(/This chat has cost about/);
  await expect(alert).toBeVisible();
  await parley.button('Dismiss').click();

  await parley.converse('/compact', 'Conversation compacted');
  await expect(parley.transcript).not.toContainText('A summary.');
  await expect(alert).toBeHidden();
});

test('code is coloured as it streams, and a long block is windowed', async ({ parley, model }) => {
  const end = gate();
  const code = Array.from({ length: 1500 }, (_, index) => `const value${index} = "text";`).join('\n');
  model.reply([say(`\`\`\`ts\n${code}\n`), end, say('```')]);
  await parley.open();
  await parley.send('Go');
  const lastLine = parley.transcript.getByText('const value1499 = "text";');
  await expect(lastLine.locator('span[class*=keyword]').first()).toHaveText(/const/);
  await expect(lastLine).toBeInViewport();
  expect(await parley.transcript.getByText(/^const value\d+ = "text";$/).count()).toBeLessThan(200);
  end.open();
});
