import { join } from 'node:path';
import { gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const COMMAND = /^sleep 987/;

for (const way of ['the button', 'Escape', 'ControlOrMeta+.']) {
  test(`Stop mid-text by ${way} keeps the text, and the next prompt works`, async ({ parley, model }) => {
    model.reply([say('So far so good'), gate()], [say('Still here.')]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.transcript).toContainText('So far so good');
    const pids = await parley.cliPIDs();

    await (way === 'the button' ? parley.button('Stop').click() : parley.page.keyboard.press(way));
    await expect(parley.transcript).toContainText('Stopped');
    await expect(parley.alert).toHaveCount(0);
    await parley.converse('Again', 'Still here.');
    await expect(parley.transcript.locator('p')).toHaveText(['So far so good', 'Still here.']);
    expect(await parley.cliPIDs()).toEqual(pids);
  });
}

async function startCommand(parley, model, more) {
  model.reply([run('touch started; sleep 987', more)]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await expect.poll(() => parley.agentProcesses(COMMAND)).toHaveLength(1);
}

test('Stop mid-command ends the command, and the next prompt works', async ({ parley, model }) => {
  await startCommand(parley, model);
  await parley.button('Stop').click();
  await expect(parley.button(/sleep 987 · stopped/)).toBeVisible();
  await expect.poll(() => parley.agentProcesses(COMMAND)).toEqual([]);
  await parley.converse('Again', 'OK.');
});

test('Stop ends a background command that has outlived its turn', async ({ parley, model }) => {
  await startCommand(parley, model, { run_in_background: true });
  await expect(parley.status).toContainText('1 background task running');
  await parley.button('Stop').click();
  await expect(parley.button(/sleep 987 · stopped/)).toBeVisible();
  await expect.poll(() => parley.agentProcesses(COMMAND)).toEqual([]);
  await expect(parley.button('Stop')).toBeHidden();
});

test('Stop withdraws a pending request', async ({ parley, model }) => {
  model.reply([run('touch never')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toBeVisible();
  await parley.button('Stop').click();
  await expect(parley.request).toBeHidden();
  await expect(parley.transcript).toContainText('Stopped');
});

test('Stop settles even when the CLI has hung, and its command goes too', async ({ parley, model }) => {
  await startCommand(parley, model);
  process.kill((await parley.cliPIDs())[0], 'SIGSTOP');
  await parley.button('Stop').click();
  await expect(parley.transcript).toContainText('Stopped');
  await expect(parley.spinners).toHaveCount(0);
  expect(await parley.agentProcesses()).toEqual([]);
  await parley.converse('Again', 'OK.');
});

test('a killed CLI is reported, its command ends, and the draft and transcript stay', async ({
  parley,
  model,
}) => {
  await startCommand(parley, model);
  await parley.message.fill('My next thought');
  process.kill((await parley.cliPIDs())[0], 'SIGKILL');

  await expect(parley.alert).toContainText('Claude Code was killed by SIGKILL');
  await expect(parley.spinners).toHaveCount(0);
  await expect(parley.button('Stop')).toBeHidden();
  await expect(parley.button(/sleep 987 · stopped/)).toBeVisible();
  expect(await parley.agentProcesses()).toEqual([]);

  await parley.button('Try again').dblclick();
  await expect(parley.transcript).toContainText('OK.');
  await expect(parley.status).toContainText('Ready');
  expect(model.requests).toHaveLength(2);
  await expect(parley.message).toHaveValue('My next thought');
});

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`no process is left after Parley gets ${signal} with a command and an MCP server running`, async ({
    parley,
    model,
    scratch,
  }) => {
    // The CLI ends its servers itself, but not a helper that one has left in the background.
    const helper = `'${process.execPath}' -e 'process.on("SIGHUP", () => {}); setTimeout(() => {}, 984_000)'`;
    const server = `'${process.execPath}' '${join(import.meta.dirname, 'support/mcp-server.mjs')}'`;
    scratch.addMCPServer({
      charts: { command: '/bin/sh', args: ['-c', `(${helper} >/dev/null 2>&1 &); exec ${server}`] },
    });
    await startCommand(parley, model);
    expect(await parley.agentProcesses(/mcp-server/)).toHaveLength(1);
    await expect.poll(() => parley.agentProcesses(/984_000/)).toHaveLength(1);
    await parley.end(signal);
    await expect.poll(() => parley.agentProcesses()).toEqual([]);
  });
}

test('a command that has detached itself ends too when Parley is killed', async ({ parley, model }) => {
  model.reply([run('nohup perl -e "sleep 986" >/dev/null 2>&1 & sleep 2')]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('OK.');
  expect(await parley.agentProcesses(/^\S*perl/)).toHaveLength(1);
  await parley.end('SIGKILL');
  await expect.poll(() => parley.agentProcesses()).toEqual([]);
});

test('an ordinary quit waits until the agent has gone', async ({ parley }) => {
  await parley.open();
  await parley.converse('Go', 'OK.');
  expect(await parley.cliPIDs()).toHaveLength(1);
  await parley.app.evaluate(({ app }) => app.quit());
  await parley.exited();
  expect(await parley.agentProcesses()).toEqual([]);
});
