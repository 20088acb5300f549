import { expect, test, vi } from 'vitest';
import { codex } from './index.ts';
import { Limits } from './limits.ts';
import { Permissions } from './permissions.ts';
import { CodexProtocol } from './protocol.ts';
import { turnsAfter } from './thread.ts';
import { requestsOf } from './tools.ts';
import { accountOf, endingOf, retryOf } from './vocabulary.ts';

test.each([
  ['grep -n "a|b" src', 'search'],
  ["sed -n '1,20p' notes", 'search'],
  ['grep a b | tee f', 'command'],
  ['grep a b > f', 'command'],
  ['grep "$(touch f)" b', 'command'],
  ['grep a b\ntouch f', 'command'],
  ['rg --pre ./run a', 'command'],
  ["sed -n '1p' -i notes", 'command'],
  ['find . -name a -delete', 'command'],
])('%j, which Codex calls a search, is a %s', (command, type) => {
  const item = { type: 'commandExecution', command, commandActions: [{ type: 'search', query: 'a' }] };
  expect(requestsOf(item)[0].detail.type).toBe(type);
});

test('the limit shown is the fullest of those that count for the model', () => {
  const limits = new Limits();
  const update = (limitId, usedPercent, model, more = {}) =>
    limits.update({ limitId, primary: { usedPercent }, ...more }, model);
  const spark = { limitName: 'GPT-Spark' };
  update('codex', 96, 'gpt');
  expect(update('codex_spark', 0, 'gpt-spark', spark).utilization).toBe(0.96);
  expect(update('codex_spark', 99, 'gpt', spark).utilization).toBe(0.96);
  expect(update('codex_spark', 99, 'gpt-spark', spark).utilization).toBe(0.99);
  expect(update('codex', 100, 'gpt').isExtraUsage).toBeUndefined();
  expect(update('codex', 100, 'gpt', { credits: { hasCredits: true } }).isExtraUsage).toBe(true);
});

test.each([
  ['by the id of their start', [{ agentTurnID: '1' }, { agentTurnID: '2' }], ['3', '4']],
  ['by the id of their end', [{ agentMessageID: '1' }], ['2', '3', '4']],
  ['past a command', [{ agentTurnID: '1' }, { prompts: ['/compact'] }], ['2', '3', '4']],
  ['past a crash', [{ agentMessageID: '1' }, { prompts: ['make it compact'] }], ['3', '4']],
])('the turns that a chat has are found %s', (_, known, lacking) => {
  const saved = ['1', '2', '3', '4'].map((id) => ({
    id,
    items: [{ type: 'userMessage', content: [{ text: 'make it compact' }] }],
  }));
  const turns = known.map((turn) => ({ agentTurnID: null, agentMessageID: null, prompts: [], ...turn }));
  expect(turnsAfter(turns, saved).map(({ id }) => id)).toEqual(lacking);
});

test.each([
  [{}, 'user', 'default'],
  [{ approval_policy: 'on-request' }, 'user', 'default'],
  [{ sandbox_mode: 'workspace-write' }, 'user', 'sandboxed'],
  [{ approval_policy: 'on-request' }, 'project', 'default'],
  [{ approval_policy: 'never' }, 'user', 'sandboxed'],
  [{ sandbox_mode: 'danger-full-access' }, 'user', 'default'],
])('%j in the %s’s settings starts a chat in the mode %s', (config, type, mode) => {
  const origins = Object.fromEntries(Object.keys(config).map((key) => [key, { name: { type } }]));
  expect(new Permissions({ config, origins }, '/project').defaultMode).toBe(mode);
});

test.each([{ sandbox_mode: 'danger-full-access' }, { default_permissions: ':danger-full-access' }])(
  'with %j there is still a sandbox, and leaving it asks',
  (config) => {
    const permissions = new Permissions(
      { config: { ...config, approval_policy: 'never' }, origins: {} },
      '/project',
    );
    expect(permissions.opening('sandboxed')).toMatchObject({
      sandbox: 'workspace-write',
      approvalPolicy: 'on-request',
    });
  },
);

test.each([
  [{ message: '{"error":{"message":"Bad image"}}', codexErrorInfo: 'other' }, 'badRequest'],
  [{ message: 'Too large', codexErrorInfo: { httpConnectionFailed: { httpStatusCode: 413 } } }, 'badRequest'],
  [{ message: 'Too long', codexErrorInfo: 'contextWindowExceeded' }, 'badRequest'],
  [{ message: 'Something else', codexErrorInfo: 'other' }, 'other'],
])('a turn that fails with %j is a %s', (error, kind) => {
  expect(endingOf({ status: 'failed', error }).kind).toBe(kind);
});

test('a retry tells only what Codex has said', () => {
  expect(retryOf({ message: 'Reconnecting... 2/5' })).toMatchObject({
    attempt: 2,
    maxAttempts: 5,
    retryAt: null,
  });
  expect(retryOf({ message: 'Reconnecting...' }).maxAttempts).toBeNull();
});

test('a ChatGPT plan pays only for a provider that uses it', () => {
  const account = { type: 'chatgpt', planType: 'plus' };
  expect(accountOf({ account, requiresOpenaiAuth: true }, 'openai').account).toBe('ChatGPT Plus');
  expect(accountOf({ account, requiresOpenaiAuth: false }, 'mine').billing).toBe('metered');
});

test.each([
  [0, '', true],
  [1, 'Not logged in', false],
  [1, 'Error loading configuration', null],
  [null, '', null],
])('a sign-in check that ends with %j and %j gives %j', async (exitCode, stderr, answer) => {
  expect(await codex.isSignedIn({ run: async () => ({ exitCode, stdout: '', stderr }) })).toBe(answer);
});

function listen() {
  const [events, written] = [[], []];
  const output = {
    emit: (event) => events.push(event),
    write: (line) => written.push(line),
    newID: () => 'id',
  };
  const protocol = new CodexProtocol(
    output,
    () => ({ model: 'gpt' }),
    () => ({}),
  );
  protocol.writer.begin(null);
  return { events, written, hear: (message) => protocol.lines.line(JSON.stringify(message)) };
}

test('the main limit is asked for when Codex has told only of another', async () => {
  const { events, written, hear } = listen();
  const rateLimits = (limitId, usedPercent) => ({ rateLimits: { limitId, primary: { usedPercent } } });
  hear({ method: 'account/rateLimits/updated', params: rateLimits('codex_spark', 0) });
  hear({ method: 'turn/completed', params: { threadId: '', turn: { id: '1', status: 'completed' } } });
  expect(written).toMatchObject([{ method: 'account/rateLimits/read' }]);
  hear({ id: written[0].id, result: rateLimits('codex', 96) });
  await vi.waitFor(() =>
    expect(events.filter(({ type }) => type === 'rateLimitStatus')).toMatchObject([
      { info: { utilization: 0.96 } },
    ]),
  );
});

test('a hook that blocks gives its reason, and one that passes says nothing', () => {
  const { events, hear } = listen();
  for (const [status, kind] of [
    ['completed', 'context'],
    ['blocked', 'feedback'],
  ])
    hear({
      method: 'hook/completed',
      params: { run: { eventName: 'preToolUse', status, entries: [{ kind, text: 'Not on main' }] } },
    });
  expect(events.flatMap(({ notice }) => notice?.text ?? [])).toEqual([
    'A preToolUse hook blocked this: Not on main',
  ]);
});
