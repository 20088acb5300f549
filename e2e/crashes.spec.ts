import { join } from 'node:path';
import fc from 'fast-check';
import { killAndRead } from './support/crash.ts';
import { gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

// `npm run stress` raises the count.
const KILLS = Number(process.env.PARLEY_KILLS ?? 3);
const SEED = Number(process.env.PARLEY_SEED ?? 1);
/** Few enough to stay one row, so that all of them are in the DOM. */
const WORDS = 450;
const words = (name, count) => Array.from({ length: count }, (_, index) => `${name}w${index};`);
const wordsIn = (text, name) => text.match(new RegExp(`${name}w\\d+;`, 'g')) ?? [];

test(`${KILLS} kills at seeded random moments mid-stream lose nothing that was on screen`, async ({
  parley,
  model,
  scratch,
}) => {
  test.setTimeout(KILLS * 30_000);
  await parley.open();
  for (const [round, delay] of fc.sample(fc.noBias(fc.nat(1200)), { seed: SEED, numRuns: KILLS }).entries()) {
    const name = `r${round}`;
    const sent = words(name, WORDS);
    model.reply([say(sent.join(' '), { characters: 6, intervalMs: 4 }), gate()]);
    await parley.send(`Round ${round}`);
    await expect(parley.transcript).toContainText(sent[0]);
    await parley.page.waitForTimeout(delay);
    const shown = wordsIn(await killAndRead(parley, join(scratch.root, 'shown')), name);

    await parley.restart();
    await expect(parley.transcript).toContainText(shown.at(-1));
    const kept = wordsIn(await parley.transcript.textContent(), name);
    expect(kept).toEqual(sent.slice(0, kept.length));
    await expect(parley.transcript).toContainText('Send a message to go on');
    await expect(parley.spinners).toHaveCount(0);
  }
});

test('after a crash tools are settled, no agent starts, and the next message resumes its context', async ({
  parley,
  model,
}) => {
  model.reply([say('Noted.')], [run('touch started; sleep 987')]);
  await parley.open();
  await parley.converse('Remember the word heliotrope', 'Noted.');
  await parley.send('Now wait');
  await parley.button('Allow').click();
  await expect.poll(() => parley.agentProcesses(/^sleep 987/)).toHaveLength(1);

  await parley.restart('SIGKILL');
  await expect(parley.button(/sleep 987 · stopped/)).toBeVisible();
  await expect(parley.transcript).toContainText('Interrupted');
  await expect(parley.button('Stop')).toBeHidden();
  await expect.poll(() => parley.agentProcesses()).toEqual([]);

  await parley.message.pressSequentially('Wh');
  await expect.poll(() => parley.cliPIDs()).toHaveLength(1);
  await parley.converse('Which word?', 'OK.');
  expect(model.requests.at(-1).includes('heliotrope')).toBe(true);
});

const RELOADS = {
  'a reload': ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.reload(),
  'a renderer crash': ({ BrowserWindow }) =>
    void process.kill(BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(), 'SIGKILL'),
};

for (const [cause, reload] of Object.entries(RELOADS)) {
  test(`${cause} mid-stream re-attaches with no gap or repeat, draft and approval included`, async ({
    parley,
    model,
  }) => {
    const sent = words('a', WORDS);
    model.reply([say(sent.join(' '), { characters: 3, intervalMs: 4 }), run('touch made.txt')]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.transcript).toContainText(sent[0]);
    await parley.message.fill('Half a thought');
    const pids = await parley.cliPIDs();

    // Playwright gives a crashed page up for good, so main does the reading.
    const read = (expression) =>
      parley.app.evaluate(({ BrowserWindow }, source) => {
        const answer = BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(source);
        return Promise.race([
          answer.catch(() => ''),
          new Promise((resolve) => setTimeout(resolve, 1000, '')),
        ]);
      }, expression);
    const replacePage = async () => {
      await read('window.isOld = true');
      await parley.app.evaluate(reload);
      await expect
        .poll(() => read('!window.isOld && document.querySelector("textarea")?.value'))
        .toBe('Half a thought');
    };
    await replacePage();
    await expect.poll(() => read('document.body.textContent')).toContain('Run this command?');
    expect(wordsIn(await read('document.querySelector("[role=log]").textContent'), 'a')).toEqual(sent);

    await replacePage();
    const allow = '[...document.querySelectorAll("button")].find((button) => button.textContent === "Allow")';
    await expect.poll(() => read(`${allow}?.disabled`)).toBe(false);
    await read(`${allow}.click()`);
    await expect.poll(() => read('document.querySelector("[role=log]").textContent')).toContain('OK.');
    expect(await parley.cliPIDs()).toEqual(pids);
  });
}

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`the draft, an attachment, the queue and a setting survive ${signal}`, async ({ parley, model }) => {
    model.reply([say('Working'), gate()]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.transcript).toContainText('Working');
    await parley.send('Queued for later');
    await parley.paste('log line\n'.repeat(5000));
    await expect(parley.page.getByRole('list', { name: 'Attachments' })).toBeVisible();
    await parley.message.fill('Unsent 世界');
    await parley.page.keyboard.press('ControlOrMeta+=');
    await parley.saved();

    await parley.restart(signal);
    await expect(parley.message).toHaveValue('Unsent 世界');
    await expect(parley.page.getByRole('list', { name: 'Attachments' })).toContainText('45,000 characters');
    await expect(parley.page.locator('html')).toHaveCSS('font-size', '15px');
    await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('Paused');
    await parley.button('Resume').click();
    await expect.poll(() => model.requests.at(-1).prompt).toBe('Queued for later');
  });
}

test('the journal’s thread dies again and again mid-stream, and no word is lost', async ({
  parley,
  model,
}) => {
  const sent = words('d', WORDS);
  model.reply([say(sent.join(' '), { characters: 12, intervalMs: 4 })]);
  await parley.open();
  // Each thread is ended at about the moment that it commits its third batch.
  await parley.app.evaluate(() => {
    const { prototype } = process.getBuiltinModule('node:worker_threads').Worker;
    // oxlint-disable-next-line typescript/unbound-method -- each is called with its worker
    const { emit, postMessage } = prototype;
    globalThis.deaths = 0;
    prototype.postMessage = function (message, ...rest) {
      postMessage.call(this, message, ...rest);
      if (message.path?.[0] !== 'append' || (this.batches = (this.batches ?? 0) + 1) !== 3) return;
      setTimeout(() => void this.terminate(), globalThis.deaths++ % 2);
    };
    // The first thread is already running, and is known by the error with which it answers `saved`.
    prototype.emit = function (name, message) {
      if (name === 'message' && message.value?.isError) void this.terminate();
      return emit.call(this, name, message);
    };
  });
  await parley.saved();
  await parley.converse('Go', sent.at(-1));
  expect(await parley.app.evaluate(() => globalThis.deaths)).toBeGreaterThan(1);
  await parley.restart();
  await expect(parley.transcript).toContainText(sent.join(' '));
});
