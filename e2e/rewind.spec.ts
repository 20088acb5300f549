import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { codex, installAlone, TESTED_AGENTS } from './support/agents.ts';
import { SavedTranscript } from './support/saved-transcript.ts';
import { fail, gate, run, say, think } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const exchange = (...prompts) => prompts.flatMap((prompt) => [prompt, `Answer to ${prompt}.`]);
const mentioned = (request) =>
  ['alpha', 'beta', 'gamma', 'delta', 'omega'].filter((word) => request.includes(`Answer to ${word}.`));

test.beforeEach(
  ({ model }) => void (model.script = ({ prompt }) => [say(`Answer to ${prompt.split('\n').at(-1)}.`)]),
);

/** Edits a prompt, and resolves once the new one is answered. */
async function replace(parley, old, prompt) {
  const row = parley.transcript.locator('[data-type=prompt]').filter({ hasText: old });
  await row.getByRole('button', { name: 'Edit and go back' }).click();
  await parley.page.getByRole('textbox', { name: 'Prompt' }).fill(prompt);
  await parley.button('Go back and send').click();
  await expect(parley.transcript).toContainText(`Answer to ${prompt}.`);
  await expect(parley.status).toContainText('Ready');
}

/** All that the last request held before its prompt, less the notes that the agent adds when it starts. */
const known = ({ requests }) =>
  requests
    .at(-1)
    .body.messages.flatMap(({ role, content }) =>
      content.map((block) => ({ role, ...block, cache_control: undefined })),
    )
    .filter(
      ({ role, text }) =>
        role !== 'system' && !/^\s*<(system-reminder|environment_context|turn_aborted)>/.test(text),
    )
    .slice(0, -1);

const stop = (parley) => parley.button('Stop').click();
const midText = (end) => async (parley, model, agent) => {
  model.reply([say('Looking.'), agent.run('touch one; echo $((6*7))nd')], [say('Half a thought'), gate()]);
  await parley.send('work');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Half a thought');
  await end(parley);
};
const atApproval = (end) => async (parley, model, agent) => {
  model.reply([say('Looking.'), agent.run('touch two')]);
  await parley.send('work');
  await expect(parley.button('Allow')).toBeEnabled();
  await end(parley);
};
const midTool = (end) =>
  async function (parley, model, agent) {
    model.reply([say('Looking.'), agent.run('touch three; sleep 601')]);
    await parley.send('work');
    await parley.button('Allow').click();
    await expect.poll(() => parley.agentProcesses(/^sleep 601/)).not.toEqual([]);
    await end(parley);
  };

const ENDINGS = {
  'a crash': {
    'in text': midText((parley) => parley.restart('SIGKILL')),
    'in a tool': midTool((parley) => parley.restart('SIGKILL')),
  },
  quitting: {
    'at an approval': atApproval((parley) => parley.restart()),
    async 'after reasoning'(parley, model) {
      model.reply([think('Hmm.'), say('Just begun'), gate()]);
      await parley.send('work');
      await expect(parley.transcript).toContainText('Just begun');
      await parley.restart();
    },
  },
  Stop: { 'in text': midText(stop), 'in a tool': midTool(stop), 'at an approval': atApproval(stop) },
  'a denial, a failure, steering or a command': {
    denial: atApproval((parley) => parley.button('Deny').click()),
    async failure(parley, model, agent) {
      model.reply([say('Looking.'), agent.run('touch four')], [fail(404, 'No such thing')]);
      const { script } = model;
      model.script = () => [fail(404, 'No such thing')];
      await parley.send('work');
      await parley.button('Allow').click();
      await expect(parley.button('Stop')).toBeHidden();
      model.script = script;
    },
    async steering(parley, model, agent) {
      model.reply([say('Working.'), agent.run('touch five')], [say('Turning left.'), gate()]);
      await parley.send('work');
      await expect(parley.button('Allow')).toBeEnabled();
      await parley.message.fill('Go left');
      await parley.button('Steer now').click();
      await expect(parley.page.getByText('Steering')).toBeVisible();
      await parley.button('Allow').click();
      await expect(parley.transcript).toContainText('Turning left.');
      await stop(parley);
    },
    compaction: compact,
  },
};

async function compact(parley) {
  await parley.send('/compact ');
  await expect(parley.transcript).toContainText(/compacted/i);
  await expect(parley.status).toContainText('Ready');
}

for (const agent of TESTED_AGENTS.filter((each) => each.kind === 'claude' || each === codex)) {
  // Each ending but the first comes in a session that has been forked already.
  for (const [name, endings] of Object.entries(ENDINGS)) {
    test(`${agent.name}: a turn that ended with ${name} is kept whole`, async ({
      parley,
      model,
      scratch,
    }) => {
      installAlone(agent, scratch);
      await parley.open();
      for (const [index, [where, end]] of Object.entries(endings).entries()) {
        await end(parley, model, agent);
        await expect(parley.button('Stop')).toBeHidden();
        await parley.converse(`first ${index}`, `Answer to first ${index}.`);
        const before = known(model);
        for (const [old, again] of [
          ['first', 'second'],
          ['second', 'third'],
        ]) {
          await replace(parley, `${old} ${index}`, `${again} ${index}`);
          expect.soft(known(model), `${where}, ${again} time`).toEqual(before);
        }
      }
    });
  }

  test(`${agent.name}: a fork keeps a last turn that crashed, and none that the original adds`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    await parley.open();
    await ENDINGS['a crash']['in a tool'](parley, model, agent);
    await parley.button(/^Fork from/).click();
    await parley.button('Forked from work').click();
    await parley.converse('alpha', 'Answer to alpha.');
    const before = known(model).filter(({ text }) => text !== 'No response requested.');
    await parley.button('Forked to work (fork)').click();
    await expect(parley.button('Forked from work')).toBeVisible();
    await parley.converse('beta', 'Answer to beta.');
    expect(known(model)).toEqual(before);
  });

  test(`${agent.name}: going back to before a compaction brings back the turns, not their summary`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    await parley.open();
    for (const prompt of ['alpha', 'beta']) await parley.converse(prompt, `Answer to ${prompt}.`);
    await compact(parley);
    await replace(parley, '/compact', 'gamma');
    await parley.restart();
    await parley.converse('delta', 'Answer to delta.');
    const said = known(model).filter(({ role }) => role !== 'developer');
    expect(said.map(({ text }) => text.trim())).toEqual(exchange('alpha', 'beta', 'gamma'));
    expect(readdirSync(join(scratch.data, 'runs')).filter((name) => name.endsWith('.jsonl'))).toEqual([]);
  });
}

test('an imported turn that ends with a tool’s result is kept whole', async ({ parley, model, scratch }) => {
  new SavedTranscript(scratch.project)
    .user('alpha')
    .command('ls', 'the listing')
    .user([{ type: 'text', text: '[Request interrupted by user]' }])
    .row({ type: 'system', subtype: 'turn_duration', durationMs: 5 })
    .row({ type: 'progress', data: {} })
    .user('beta')
    .reply('Answer to beta.')
    .save(scratch.claudeFolder);
  await parley.open();
  await parley.chats.getByRole('button', { name: 'alpha' }).click();
  await expect(parley.transcript).toContainText('Answer to beta.');
  await replace(parley, 'beta', 'gamma');
  expect(
    ['the listing', 'interrupted by user', 'beta'].map((text) => model.requests.at(-1).includes(text)),
  ).toEqual([true, true, false]);
});

test('a turn that the agent began is dropped with the later ones, and kept if it crashed', async ({
  parley,
  model,
  scratch,
}) => {
  model.reply(
    [run('until [ -e go ]; do sleep 0.1; done', { run_in_background: true })],
    [say('Started.')],
    [say('It has ended.'), run('ls')],
    [say('Half a thought'), gate()],
  );
  await parley.open();
  await parley.send('work');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Started.');
  scratch.write('go', '');
  await expect(parley.transcript).toContainText('Half a thought');
  await parley.restart('SIGKILL');
  await parley.converse('alpha', 'Answer to alpha.');
  const before = known(model);
  await replace(parley, 'alpha', 'beta');
  expect(known(model)).toEqual(before);

  await parley
    .button(/^Fork from/)
    .first()
    .click();
  await expect(parley.button('Forked from work')).toBeVisible();
  await parley.converse('gamma', 'Answer to gamma.');
  expect(['Started.', 'It has ended.'].map((text) => model.requests.at(-1).includes(text))).toEqual([
    true,
    false,
  ]);
});

for (const agent of TESTED_AGENTS) {
  test(`${agent.name}: the first of the dropped turns can be edited, and the model knows those before it`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    await parley.open();
    for (const prompt of ['alpha', 'beta']) await parley.converse(prompt, `Answer to ${prompt}.`);
    await replace(parley, 'beta', 'gamma');
    await parley.button(/^Turns dropped at/).click();
    await expect(parley.words).toHaveText(exchange('beta'));
    for (const [old, prompt] of [
      ['beta', 'delta'],
      ['delta', 'omega'],
    ]) {
      await replace(parley, old, prompt);
      expect(mentioned(model.requests.at(-1))).toEqual(['alpha']);
    }
  });

  test(`${agent.name}: after a rewind or a fork the model lacks the dropped turns, which stay readable`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    await parley.open();
    for (const prompt of ['alpha', 'beta', 'gamma']) await parley.converse(prompt, `Answer to ${prompt}.`);

    await parley.button('Edit and go back').nth(1).click();
    await parley.page.getByRole('textbox', { name: 'Prompt' }).fill('delta');
    await parley.button('Go back and send').click();
    await expect(parley.transcript).toContainText('Answer to delta.');
    await expect(parley.status).toContainText('Ready');
    await expect(parley.transcript).not.toContainText(/beta|gamma/);
    expect(mentioned(model.requests.at(-1))).toEqual(['alpha']);

    await parley.restart();
    await parley.button(/^Turns dropped at/).click();
    await expect(parley.words).toHaveText(exchange('beta', 'gamma'));
    await parley.button('Dropped from alpha').click();
    await parley
      .button(/^Fork from/)
      .last()
      .click();
    await expect(parley.button('Forked from alpha')).toBeVisible();
    await parley.converse('omega', 'Answer to omega.');
    expect(mentioned(model.requests.at(-1))).toEqual(['alpha', 'delta']);
    await parley.button('Forked from alpha').click();
    await expect(parley.transcript).toContainText('Answer to delta.');
    await expect(parley.transcript).not.toContainText('omega');
  });
}

test('Esc Esc edits the last prompt, also after /clear and in an imported chat', async ({
  parley,
  model,
  scratch,
}) => {
  new SavedTranscript(scratch.project)
    .user('alpha')
    .reply('Answer to alpha.')
    .user('beta')
    .reply('Answer to beta.')
    .save(scratch.claudeFolder);
  async function replaceLast(prompt) {
    await parley.message.press('Escape');
    await parley.message.press('Escape');
    await parley.page.getByRole('textbox', { name: 'Prompt' }).fill(prompt);
    await parley.button('Go back and send').click();
    await expect(parley.transcript).toContainText(`Answer to ${prompt}.`);
    await expect(parley.status).toContainText('Ready');
  }
  await parley.open();
  await parley.chats.getByRole('button', { name: 'alpha' }).click();
  await expect(parley.words).toHaveCount(4);
  await replaceLast('gamma');
  expect(mentioned(model.requests.at(-1))).toEqual(['alpha']);

  await parley.converse('/clear ', 'Context cleared');
  await parley.converse('delta', 'Answer to delta.');
  await replaceLast('omega');
  expect(mentioned(model.requests.at(-1))).toEqual([]);
  await expect(parley.transcript).not.toContainText('no longer has');
  await parley.restart();
  await expect(parley.words).toHaveText([...exchange('alpha', 'gamma'), '/clear', ...exchange('omega')]);
  await expect(parley.chats.getByRole('button', { name: /alpha|delta/ })).toHaveCount(1);
});
