import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_ATTACHMENT_BYTES, MAX_LINE_BYTES } from '@parley/agent-chat';
import { makeRepository } from './support/repository.ts';
import { gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const paddedLine = (bytes) => `{"type":"keep_alive","padding":"${'x'.repeat(bytes - 34)}"}`;

test('a flood of garbage, and lines on both sides of the limit, cost only themselves', async ({
  parley,
  model,
  scratch,
}) => {
  const garbage = Array.from(
    { length: 30_000 },
    (_, index) => ['\u001b[2J\u0000\ufffd', '{"type":', 'null', '[[[['.repeat(50)][index % 4],
  );
  scratch.injectLines(...garbage, paddedLine(MAX_LINE_BYTES), paddedLine(MAX_LINE_BYTES + 1));
  model.reply([say('Still here.')]);
  await parley.open();
  await parley.converse('Go', 'Still here.');
  await expect(parley.status).toContainText('30,001 unknown lines');
  await expect(parley.transcript.getByText('the limit is 64 MiB')).toHaveCount(1);
  await parley.restart();
  await expect(parley.transcript).toContainText('Still here.');
});

test('Stop ends an agent that prints garbage for ever and answers nothing', async ({ parley, scratch }) => {
  scratch.replaceClaude(`[ "$1" = --version ] && exec echo 2.1.358
    for n in 1 2 3; do
      read request; echo '{"type":"control_response","response":{"request_id":"parley-'$n'","response":{}}}'
    done
    read prompt; exec yes 'not a line of the protocol'`);
  await parley.open();
  await parley.send('Go');
  await expect(parley.status).toContainText('unknown lines');
  await parley.button('Stop').click();
  await expect(parley.transcript).toContainText('Stopped');
  await expect.poll(() => parley.agentProcesses()).toEqual([]);
});

test('an attachment at the limit is taken, and one of a byte more goes by its path alone', async ({
  parley,
  scratch,
}) => {
  await parley.open();
  for (const [name, bytes] of [
    ['over.pdf', MAX_ATTACHMENT_BYTES + 1],
    ['at.pdf', MAX_ATTACHMENT_BYTES],
  ]) {
    scratch.write(name, 'x'.repeat(bytes));
    await parley.page.locator('input[type=file]').setInputFiles(scratch.path(name));
  }
  await expect(parley.page.getByText(/^Over the limit of 20 MiB.* by path only: over\.pdf\.$/)).toBeVisible();
  await expect(parley.page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')).toHaveText([
    /over\.pdf/,
    /at\.pdf/,
  ]);
  expect(readdirSync(join(scratch.data, 'attachments'))).toHaveLength(1);
});

const HOSTILE_MARKDOWN = {
  'nested quotes': `${'> '.repeat(20_000)}deep`,
  'nested lists': `${'- '.repeat(5000)}deep`,
  'open brackets': `${'['.repeat(50_000)}a`,
  'open links': '[a]('.repeat(20_000),
  'open emphasis': '*a **b _c '.repeat(10_000),
  'nested emphasis': `${'*a '.repeat(3000)}b${' c*'.repeat(3000)}`,
  backticks: Array.from({ length: 400 }, (_, index) => `${'`'.repeat(index + 1)} a `).join(''),
  'a wide table': ['| a ', '|---', '| b '].map((cell) => cell.repeat(3000)).join('\n'),
  'combining marks': `e${'\u0301'.repeat(50_000)}`,
};

test('hostile Markdown neither hangs the window nor swallows what follows', async ({ parley, model }) => {
  await parley.open();
  for (const [name, text] of Object.entries(HOSTILE_MARKDOWN)) {
    const more = gate();
    model.reply([say(text), more, say(`\n\nAfter ${name}.`)]);
    await parley.send(name);
    await expect(parley.status).toContainText('Writing');
    more.open();
    await expect(parley.transcript).toContainText(`After ${name}.`);
    await expect(parley.status).toContainText('Ready');
  }
});

test('hostile file names and terminal escapes stay text', async ({ parley, model, scratch }) => {
  makeRepository(scratch);
  const names = ['$(touch ran)', '<img src=x>', 'gnp\u202e.exe', 'two\nlines'];
  scratch.write(
    'escapes',
    '\u001b]52;c;c3RvbGVu\u0007\u001b]0;Title\u0007\u001b[2J\u001b]8;;file:///bin/sh\u0007plain\u001b]8;;\u0007\n',
  );
  model.script = function* ({ step }) {
    for (const name of names) scratch.write(name, 'x\n');
    yield step === 0 ? run('cat escapes') : say('Done.');
  };
  await parley.open();
  await parley.page.evaluate(() => navigator.clipboard.writeText('mine'));
  await parley.converse('Go', 'Done.');
  await parley.button(/^Ran cat escapes/).click();
  await expect(parley.transcript.getByText('plain', { exact: true })).toBeVisible();
  await parley.button('4 files changed').click();
  await expect(parley.page.getByRole('group', { name: 'Files' }).getByRole('button')).toContainText([
    ...names.slice(0, 2),
    'gnp⟨U+202E⟩.exe',
    'two lines',
  ]);

  await parley.page.keyboard.press('ControlOrMeta+t');
  await expect(parley.screen).toContainText(/[#$] /);
  await parley.typeInTerminal('cat escapes');
  await expect(parley.screen).toContainText('plain');
  expect([
    await parley.clipboard(),
    await parley.page.title(),
    await parley.page.locator('img').count(),
  ]).toEqual(['mine', 'Parley', 0]);
});
