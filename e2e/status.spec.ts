import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rateLimit } from './support/samples.ts';
import { fail, gate, run, say, spend } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('the status says what is awaited and for how long, and the turn ends with a receipt', async ({
  parley,
  model,
}) => {
  const [answer, rest] = [gate(), gate()];
  model.reply([run('echo hi')], [answer, say('Half'), rest]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.button('Ran echo hi')).toBeVisible();
  await expect(parley.status).toContainText(/Waiting for the model · \d+ s/);
  answer.open();
  await expect(parley.status).toContainText(/Writing · nothing from the model for \d+ s/);
  rest.open();
  await expect(parley.transcript).toContainText(/\d s · 8\.4k tokens in \(71% cached\), 100 out · ≈ \$0\.01/);
});

test('the context meter drops after Compact', async ({ parley, model }) => {
  model.reply([say('Long.'), spend(30_000)], [say('<summary>Short.</summary>')]);
  await parley.open();
  await parley.converse('Go', 'Long.');
  const meter = parley.page.getByRole('meter', { name: 'Context' });
  await expect(meter).toHaveJSProperty('value', 34_200);
  await parley.button('Compact').click();
  await expect(parley.transcript).toContainText('Conversation compacted');
  expect(await meter.evaluate(({ value }) => value)).toBeLessThan(10_000);
});

test('a subscriber sees plan usage in place of cost, and when the limit resets', async ({
  parley,
  scratch,
}) => {
  scratch.injectLines(rateLimit('allowed_warning', 0.91));
  await parley.open();
  await parley.converse('Go', 'OK.');
  await expect(
    parley.page.getByText(/You have used 91% of your 5-hour limit\. It resets in 2 h 29 min/),
  ).toBeVisible();
  await expect(parley.status).toContainText('91% of 5-hour limit');
  await expect(parley.status).not.toContainText('$');
});

test('a limit that is reached says so, fails the turn and pauses the queue', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.injectLines(rateLimit('rejected', 1));
  scratch.env.CLAUDE_CODE_MAX_RETRIES = '0';
  const refusal = gate();
  model.reply([refusal, fail(429)]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.page.getByText(/You have reached your 5-hour limit\. It resets in/)).toBeVisible();
  await parley.send('Next');
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('Queued');
  refusal.open();
  await expect(parley.status).toContainText('Limit reached');
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('Paused');
  expect(model.requests).toHaveLength(1);
});

test('an idle window runs no timer or animation', async ({ parley }) => {
  await parley.open();
  await parley.converse('Go', 'OK.');

  const debugging = await parley.page.context().newCDPSession(parley.page);
  await debugging.send('Performance.enable');
  const work = async () =>
    (await debugging.send('Performance.getMetrics')).metrics.filter(({ name }) =>
      /^(ScriptDuration|RecalcStyleCount|LayoutCount)$/.test(name),
    );
  await expect(async () => {
    const before = await work();
    await new Promise((resolve) => setTimeout(resolve, 2200));
    expect(await work()).toEqual(before);
  }).toPass({ timeout: 15_000 });
  expect(await parley.page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test('the Stream Inspector shows both directions and stderr, counts, filters, pauses, copies and saves', async ({
  parley,
  scratch,
}) => {
  scratch.injectLines({ type: 'from_the_future' }, 'not JSON');
  await parley.open();
  await parley.converse('Hello there', 'OK.');
  await parley.page.keyboard.press('ControlOrMeta+Alt+R');
  const inspector = parley.page.getByRole('complementary', { name: 'Stream Inspector' });
  const filter = inspector.getByRole('combobox');
  const lines = inspector.getByRole('button', { name: /^\d\d:\d\d:\d\d\.\d{3}/ });
  await expect(inspector).toContainText('1 unknown · 1 malformed');
  for (const [type, text] of Object.entries({
    unknown: 'from_the_future',
    malformed: 'not JSON',
    stderr: 'A warning',
    user: '→ user',
  })) {
    await filter.selectOption(type);
    await expect(lines).toContainText([text]);
  }
  await parley.button('Copy lines').click();
  await expect.poll(() => parley.clipboard()).toContain('"content":"Hello there"');

  await parley.button('Pause').click();
  await parley.converse('Again', 'Again');
  await expect(lines).toHaveCount(1);
  await parley.button('Go on').click();
  await expect(lines).toHaveCount(2);

  const filePath = join(scratch.root, 'saved.jsonl');
  await parley.app.evaluate(
    ({ dialog }, path) => void (dialog.showSaveDialog = async () => ({ filePath: path })),
    filePath,
  );
  await filter.selectOption('');
  await parley.button('Save as .jsonl').click();
  await expect(() => {
    const types = readFileSync(filePath, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).type);
    expect(types).toEqual(expect.arrayContaining(['stderr', 'malformed', 'user', 'result']));
  }).toPass();
});
