import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAlone } from '../support/agents.ts';
import {
  callInCodeMode,
  codexOnDefaultModel as codex,
  editCodexConfig,
} from '../support/codex-default-model.ts';
import { fail, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.beforeEach(({ scratch }) => installAlone(codex, scratch));

test('a request for an MCP tool shows its arguments, and Deny reads denied', async ({
  parley,
  model,
  scratch,
}) => {
  const server = join(import.meta.dirname, '../support/mcp-server.mjs');
  editCodexConfig(
    scratch,
    (text) => `${text}[mcp_servers.charts]\ncommand = "${process.execPath}"\nargs = ["${server}"]`,
  );
  model.reply([callInCodeMode('mcp__charts__draw_chart', { title: 'Sales' })]);
  await parley.open();
  await parley.send('Draw');
  await expect(parley.request).toContainText('Sales');
  await parley.button('Deny').click();
  await expect(parley.button(/chart.* · denied/)).toBeVisible();
});

test('a command that a rule forbids, or that the sandbox stops, leaves a card', async ({
  parley,
  model,
  scratch,
}) => {
  mkdirSync(join(scratch.home, '.codex/rules'));
  writeFileSync(
    join(scratch.home, '.codex/rules/default.rules'),
    'prefix_rule(pattern=["rm"], decision="forbidden")',
  );
  editCodexConfig(scratch, (text) => `approval_policy = "on-request"\n${text}`);
  model.reply([codex.run('rm README.md')], [say('Then this.'), codex.run('touch ~/outside')], [say('Over.')]);
  await parley.open();
  await parley.converse('Go', 'Over.');
  await expect(parley.button(/rm README\.md.* · denied/)).toHaveCount(1);
  await expect(parley.button(/touch ~\/outside/)).toHaveCount(1);
  await expect(parley.status).not.toContainText('unknown line');
});

test('a plan is kept apart from the words around it', async ({ parley, model }) => {
  model.reply([say('Here.\n<proposed_plan>\n# The plan\n\n1. One\n</proposed_plan>\nShall I go on?')]);
  await parley.open();
  await parley.option('Permissions').selectOption('plan');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  await parley.converse('Plan', 'Shall I go on?');
  await expect(parley.transcript.getByRole('heading', { name: 'The plan', exact: true })).toBeVisible();
});

test('reasoning is asked for unless the user has turned it off, with their own effort', async ({
  parley,
  model,
  scratch,
}) => {
  await parley.open();
  await parley.converse('One', 'OK.');
  editCodexConfig(
    scratch,
    (text) => `model_reasoning_summary = "none"\nmodel_reasoning_effort = "high"\n${text}`,
  );
  await parley.restart();
  await parley.newChat();
  model.reply([fail(400, 'Too much')]);
  await parley.send('Two');
  await expect(parley.alert).toContainText('refused');
  const [first, second] = model.requests.map(({ body }) => body.reasoning);
  expect([first.summary, second.summary, second.effort]).toEqual(['auto', undefined, 'high']);
});
