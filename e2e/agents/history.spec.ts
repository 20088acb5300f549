import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { codex, installAlone, OTHER_AGENTS } from '../support/agents.ts';
import { say, think } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

const ONE_PROMPT = {
  codex: ['exec', '--skip-git-repo-check'],
  gemini: ['--skip-trust', '--yolo', '--prompt'],
  opencode: ['run', '--title', 'Remember heliotrope'],
};

async function runBare({ kind }, { bin, project, env }, ...args) {
  const child = spawn(join(bin, kind), args, { cwd: project, env, stdio: 'ignore' });
  expect(await once(child, 'close')).toEqual([0, null]);
}

const listed = (parley) => parley.chats.getByRole('button', { name: 'Remember heliotrope', exact: true });

for (const agent of OTHER_AGENTS)
  test(`a conversation had in ${agent.name} is imported, goes on with it, and is listed once`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    model.reply([think('A flower.'), say('Looking.'), agent.run('echo purple')], [say('Noted.')]);
    await runBare(agent, scratch, ...ONE_PROMPT[agent.kind], 'Remember heliotrope');
    await parley.open();
    await listed(parley).click();
    await expect(parley.transcript).toContainText(
      /Remember heliotrope.*Looking\..*Ran echo purple.*Noted\./s,
    );

    await parley.converse('Which word?', 'OK.');
    expect(['heliotrope', 'Noted.'].map((text) => model.requests.at(-1).includes(text))).toEqual([
      true,
      true,
    ]);
    await expect(parley.transcript).not.toContainText('fresh session');

    await parley.restart();
    await parley.converse('Once more', 'OK.');
    await expect(listed(parley)).toHaveCount(1);
    await expect(parley.transcript.getByText('Which word?')).toHaveCount(1);
    await expect(parley.transcript.getByText('Noted.')).toHaveCount(1);
  });

const ONE_MORE_PROMPT = {
  codex: (prompt) => ['exec', '--skip-git-repo-check', 'resume', '--last', prompt],
  gemini: (prompt) => ['--skip-trust', '--resume=latest', '--prompt', prompt],
  opencode: (prompt) => ['run', '--continue', prompt],
};

for (const agent of OTHER_AGENTS)
  test(`a chat that goes on in ${agent.name}’s own CLI shows every turn once`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    model.script = ({ prompt }) => [say(`Answer to ${prompt.trim()}.`)];
    await parley.open();
    await parley.converse('first', 'Answer to first.');
    await parley.end();
    await runBare(agent, scratch, ...ONE_MORE_PROMPT[agent.kind]('second'));

    await parley.restart();
    await expect(parley.transcript).toContainText('Answer to second.');
    await parley.converse('third', 'Answer to third.');
    expect(model.requests.at(-1).includes('Answer to second.')).toBe(true);
    await parley.restart();
    await parley.converse('fourth', 'Answer to fourth.');
    await expect(parley.words).toHaveText(
      ['first', 'second', 'third', 'fourth'].flatMap((prompt) => [prompt, `Answer to ${prompt}.`]),
    );
    await expect(parley.chats.getByRole('button', { name: 'first' })).toHaveCount(1);
  });

test('an archived Codex thread, which Codex will not fork, goes on from a brief', async ({
  parley,
  model,
  scratch,
}) => {
  installAlone(codex, scratch);
  model.reply([say('Noted.')], [say('It was that.')]);
  await runBare(codex, scratch, ...ONE_PROMPT.codex, 'Remember heliotrope');
  await parley.open();
  await listed(parley).click();
  await parley.end();
  const path = readdirSync(join(scratch.home, '.codex/sessions'), { recursive: true }).find((name) =>
    name.endsWith('.jsonl'),
  );
  await runBare(codex, scratch, 'archive', path.slice(-42, -6));

  await parley.restart();
  await parley.converse('Which word?', 'It was that.');
  expect(model.requests.at(-1).includes('heliotrope')).toBe(true);
  await expect(parley.transcript).toContainText('from a brief of the messages above');
  await expect(listed(parley)).toHaveCount(1);
});
