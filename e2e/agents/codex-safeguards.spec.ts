import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CODEX_PATH, installAlone } from '../support/agents.ts';
import {
  callInCodeMode,
  codexOnDefaultModel as codex,
  editCodexConfig,
  spawnSubagent,
  waitForSubagent,
} from '../support/codex-default-model.ts';
import { say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.beforeEach(({ scratch }) => installAlone(codex, scratch));

const configure = (scratch, top, end = '') => editCodexConfig(scratch, (text) => `${top}\n${text}\n${end}\n`);
const useProfile = (scratch, rules) =>
  configure(
    scratch,
    'default_permissions = "mine"',
    `[permissions.mine.filesystem]\n"${scratch.project}" = "write"\n${rules}`,
  );
const escalate = (cmd, justification?) =>
  callInCodeMode('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification });

function writeRules({ home }, text) {
  mkdirSync(join(home, '.codex/rules'));
  writeFileSync(join(home, '.codex/rules/default.rules'), text);
}

async function chooseMode(parley, mode) {
  await parley.option('Permissions').selectOption(mode);
  await expect(parley.option('Permissions')).toHaveValue(mode);
}

/** Has the model make one call, and allows whatever is asked. Returns the request's text, if there was one. */
async function attempt(parley, model, step) {
  const reply = `Over ${model.requests.length}.`;
  model.reply([step], [say(reply)]);
  await parley.send('Try');
  await expect(parley.request.or(parley.transcript.getByText(reply))).toBeVisible();
  const asked = (await parley.request.isVisible()) ? await parley.request.innerText() : null;
  if (asked) await parley.button('Allow').click();
  await expect(parley.transcript).toContainText(reply);
  await expect(parley.status).toContainText('Ready');
  return asked;
}

test('a denied file stays unread in every mode, and after a restart in Plan only', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('private.txt', 'PRIVATEWORD');
  useProfile(scratch, `":root" = "read"\n"${scratch.path('private.txt')}" = "deny"`);
  await parley.open();
  await expect(parley.option('Permissions')).toHaveValue('sandboxed');
  for (const mode of ['default', 'sandboxed', 'plan']) {
    await chooseMode(parley, mode);
    await attempt(parley, model, codex.run('cat private.txt README.md'));
  }
  await parley.restart();
  await chooseMode(parley, 'sandboxed');
  await attempt(parley, model, codex.run('cat private.txt; touch written'));
  expect(['PRIVATEWORD', 'Says hello.'].map((text) => model.requests.at(-1).includes(text))).toEqual([
    false,
    true,
  ]);
  expect(existsSync(scratch.path('written'))).toBe(true);
});

test('Plan only reads no more than the user’s profile does', async ({ parley, model, scratch }) => {
  writeFileSync(join(scratch.home, 'diary'), 'PRIVATEWORD');
  useProfile(
    scratch,
    `":minimal" = "read"\n"${join(CODEX_PATH, '../..')}" = "read"\n"${scratch.bin}" = "read"`,
  );
  await parley.open();
  await chooseMode(parley, 'plan');
  await attempt(parley, model, codex.run('touch written; cat ~/diary README.md'));
  expect(['PRIVATEWORD', 'Says hello.'].map((text) => model.requests.at(-1).includes(text))).toEqual([
    false,
    true,
  ]);
  expect(existsSync(scratch.path('written'))).toBe(false);
});

test('an allow rule writes nothing in Plan only, and works again afterwards', async ({
  parley,
  model,
  scratch,
}) => {
  const outside = join(scratch.home, 'outside');
  writeRules(scratch, 'prefix_rule(pattern=["touch"], decision="allow")');
  await parley.open();
  await chooseMode(parley, 'plan');
  await attempt(parley, model, codex.run(`touch inside ${outside}`));
  expect([existsSync(scratch.path('inside')), existsSync(outside)]).toEqual([false, false]);
  await chooseMode(parley, 'sandboxed');
  await attempt(parley, model, codex.run(`touch ${outside}`));
  expect(existsSync(outside)).toBe(true);
});

test('a subagent writes nothing in Plan only, even by an allow rule', async ({ parley, model, scratch }) => {
  writeRules(scratch, 'prefix_rule(pattern=["touch"], decision="allow")');
  const script = {
    Delegate: [[spawnSubagent('writer', 'Write')], [waitForSubagent], [say('Over.')]],
    Write: [[codex.run('touch written')], [say('Tried.')]],
  };
  model.script = ({ prompt, step }) => script[prompt][step];
  await parley.open();
  await chooseMode(parley, 'plan');
  await parley.converse('Delegate', 'Over.');
  expect(model.requests.filter((request) => request.isFromSubagent)).toHaveLength(2);
  expect(existsSync(scratch.path('written'))).toBe(false);
});

test('an allowed command leaves the sandbox only if its request said so', async ({
  parley,
  model,
  scratch,
}) => {
  const outside = join(scratch.home, 'outside');
  await parley.open();
  expect(await attempt(parley, model, codex.run(`touch ${outside}`))).not.toContain('outside the sandbox');
  expect(existsSync(outside)).toBe(false);
  expect(await attempt(parley, model, escalate(`touch ${outside}`))).toContain('outside the sandbox');
  expect(existsSync(outside)).toBe(true);
  await parley.restart();
  expect(await attempt(parley, model, escalate('touch a', 'May I?'))).toContain('outside the sandbox');
  expect(await attempt(parley, model, escalate('touch c'))).toContain('outside the sandbox');
  await chooseMode(parley, 'sandboxed');
  expect(await attempt(parley, model, escalate('touch b'))).toContain('outside the sandbox');
});

test('a read-only sandbox and a policy of never hold in every mode', async ({ parley, model, scratch }) => {
  configure(scratch, 'sandbox_mode = "read-only"\napproval_policy = "never"');
  const patch = callInCodeMode('apply_patch', '*** Begin Patch\n*** Add File: written\n+x\n*** End Patch');
  await parley.open();
  await expect(parley.option('Permissions').getByRole('option')).toHaveText([
    'Work in the sandbox',
    'Plan only',
  ]);
  for (const mode of ['sandboxed', 'plan']) {
    await chooseMode(parley, mode);
    for (const step of [codex.run('touch written'), escalate('touch written', 'May I?'), patch])
      await attempt(parley, model, step);
    expect(existsSync(scratch.path('written')), mode).toBe(false);
  }
});

test('Codex does not start with rules that it cannot read', async ({ parley, model, scratch }) => {
  writeRules(scratch, 'prefix_rule(pattern=["rm"], decision="forbidden"');
  await parley.open();
  await parley.send('Go');
  await expect(parley.alert).toContainText('default.rules');
  expect(model.requests).toEqual([]);
});

for (const mistake of [
  '[unclosed',
  'model_providers.other = 1',
  'approval_policy = "untrusted"',
  'default_permissions = "missing"',
])
  test(`${mistake} in config.toml is named`, async ({ parley, scratch }) => {
    configure(scratch, mistake);
    await parley.open();
    await parley.send('Go');
    await expect(parley.alert).toContainText('config.toml');
  });

test('an allowed command reaches the network in Ask first, as its request says, and in no other mode', async ({
  parley,
  model,
  scratch,
}) => {
  const connect = (name) =>
    codex.run(`bash -c 'exec 3<>/dev/tcp/127.0.0.1/${new URL(model.url).port} && touch ${name}'`);
  await parley.open();
  expect(await attempt(parley, model, connect('asked'))).toContain('It can use the network.');
  await chooseMode(parley, 'sandboxed');
  await attempt(parley, model, connect('sandboxed'));
  await chooseMode(parley, 'default');
  await attempt(parley, model, codex.run('touch other'));
  await parley.restart();
  await chooseMode(parley, 'sandboxed');
  await attempt(parley, model, connect('resumed'));

  configure(scratch, 'sandbox_workspace_write.network_access = false');
  await parley.restart();
  await chooseMode(parley, 'default');
  await attempt(parley, model, connect('forbidden'));
  expect(
    ['asked', 'sandboxed', 'resumed', 'forbidden'].filter((name) => existsSync(scratch.path(name))),
  ).toEqual(['asked']);
});

test('a policy alone does not start an untrusted folder in the sandbox, where Codex itself would ask', async ({
  parley,
  scratch,
}) => {
  editCodexConfig(
    scratch,
    (text) => `approval_policy = "on-request"\n${text.replace(/\[projects.*\ntrust_level.*\n/, '')}`,
  );
  await parley.open();
  await expect(parley.option('Permissions')).toHaveValue('default');
});
