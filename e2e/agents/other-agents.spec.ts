import { codex, installAlone, OPENCODE_PATH, openCode, OTHER_AGENTS } from '../support/agents.ts';
import { makeRepository } from '../support/repository.ts';
import { callTool, fail, gate, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

for (const agent of OTHER_AGENTS) {
  test(`${agent.name} goes to its own terminal UI and back, with every turn shown once`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    model.script = ({ prompt }) => [say(`Answer to ${prompt}.`)];
    await parley.open();
    await parley.converse('first', 'Answer to first.');
    await parley.page.keyboard.press('ControlOrMeta+Shift+T');
    await expect(parley.screen).toContainText('Answer to first.');
    await parley.typeInTerminal('second');
    await expect(parley.screen).toContainText('Answer to second.');

    await parley.page.keyboard.press('ControlOrMeta+Shift+D');
    await parley.page.addLocatorHandler(parley.button('End it and open as chat'), (button) => button.click());
    await expect(parley.transcript).toContainText('Answer to second.');
    await parley.converse('third', 'Answer to third.');
    await expect(parley.words).toHaveText(
      ['first', 'second', 'third'].flatMap((prompt) => [prompt, `Answer to ${prompt}.`]),
    );
  });

  test(`${agent.name} keeps a mode through a restart, and says when its key is refused`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    await parley.open();
    await parley.converse('first', 'OK.');
    await parley.option('Permissions').selectOption('Plan only');
    await expect(parley.option('Permissions')).toHaveValue('plan');
    await parley.restart();
    model.reply([say('Planned.')]);
    await parley.converse('second', 'Planned.');
    await expect(parley.option('Permissions')).toHaveValue('plan');
    await expect(parley.transcript).not.toContainText('MODE_UPDATE');
    model.script = () => [fail(401, 'Incorrect API key provided')];
    await parley.send('third');
    await expect(parley.alert).toContainText('Not signed in');
  });
}

test('a chat is handed from Claude Code to Codex, and a new chat can start with either', async ({
  parley,
  model,
  scratch,
}) => {
  codex.install(scratch);
  model.reply([say('Half done.')], [say('Taken over.')]);
  await parley.open();
  await parley.converse('Build the thing', 'Half done.');
  await parley.chooseFromMenu('handOff');
  await parley.button('Send the brief').click();
  await expect(parley.transcript).toContainText('Taken over.');
  expect(model.requests[1].prompt).toContain('Agent: Half done.');
  await expect(parley.message).toHaveAttribute('placeholder', /Ask Codex/);

  await parley.newChat();
  await parley.message.fill('A draft');
  await parley.page.getByRole('radio', { name: 'Codex' }).click();
  await expect(parley.message).toHaveAttribute('placeholder', /Ask Codex/);
  await expect(parley.message).toHaveValue('A draft');
  await expect(parley.chats.getByRole('button', { name: 'New chat' })).toHaveCount(1);
});

test('OpenCode gets a password for its port, shows its plan and its cost, and lacks the controls that it cannot serve', async ({
  parley,
  model,
  scratch,
}) => {
  installAlone(openCode, scratch);
  const todos = [{ id: '1', content: 'Write tests', status: 'in_progress', priority: 'high' }];
  model.reply([callTool('todowrite', { todos })], [say('Planned.')], [say('Waiting'), gate()]);
  await parley.open();
  await parley.converse('Plan', 'Planned.');
  await expect(parley.page.getByRole('region', { name: 'Plan' })).toContainText('Write tests');
  await expect(parley.status).toContainText('$0.10');
  expect(await parley.agentProcesses(/opencode acp .*OPENCODE_SERVER_PASSWORD=[\w-]{36}/)).toHaveLength(1);

  await parley.option('Model').selectOption('scripted/two');
  await expect(parley.option('Model')).toHaveValue('scripted/two');
  await parley.send('More');
  await expect(parley.transcript).toContainText('Waiting');
  expect(model.requests.at(-1).body.model).toBe('two');
  await parley.message.fill('Meanwhile');
  await expect(parley.button('Queue')).toBeVisible();
  await expect(parley.button(/^(Steer now|Add a folder to this chat)$/)).toHaveCount(0);
});

test('OpenCode edits nothing in plan mode, has no subagents to hang on, and goes on once its worktree is removed', async ({
  parley,
  model,
  scratch,
}) => {
  installAlone(openCode, scratch);
  makeRepository(scratch);
  await parley.open();
  await parley.button('Start in a new worktree…').click();
  await parley.button('Create').click();
  await expect(parley.page.getByText('In a worktree of its own')).toBeVisible();
  await parley.option('Permissions').selectOption('Plan only');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  model.reply([callTool('write', { filePath: 'new.txt', content: 'x' })]);
  await parley.converse('Plan', 'denied');
  expect(model.requests[0].body.tools.map(({ name }) => name)).not.toContain('task');

  await parley.button('Chat actions').click();
  await parley.page.getByRole('menuitem', { name: 'Remove Worktree' }).click();
  await expect(parley.page.getByRole('list', { name: 'Attachments' })).toContainText('You are taking over');
  model.reply([say('Going on.')]);
  await parley.converse('More', 'Going on.');
});

test('any other ACP agent runs by the command in Settings, with the modes that it offers', async ({
  parley,
  model,
  scratch,
}) => {
  openCode.install(scratch);
  model.reply([say('From the custom agent.')]);
  await parley.open();
  await parley.changeSettings(async (field) => {
    await field('Settings for').selectOption('ACP agent');
    await field('Path').fill(OPENCODE_PATH);
    await field('Arguments').fill('acp');
  });
  await parley.page.getByRole('radio', { name: 'ACP agent' }).click();
  await expect(parley.option('Permissions').getByRole('option')).toHaveText(['build', 'plan']);
  await parley.converse('Hello', 'From the custom agent.');
});
