import { installAlone, TESTED_AGENTS } from './support/agents.ts';
import { SavedTranscript } from './support/saved-transcript.ts';
import { say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const exchange = (...prompts) => prompts.flatMap((prompt) => [prompt, `Answer to ${prompt}.`]);
const mentioned = (request) =>
  ['alpha', 'beta', 'gamma', 'delta', 'omega'].filter((word) => request.includes(`Answer to ${word}.`));

test.beforeEach(
  ({ model }) => void (model.script = ({ prompt }) => [say(`Answer to ${prompt.split('\n').at(-1)}.`)]),
);

for (const agent of TESTED_AGENTS) {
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
