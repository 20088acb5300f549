import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test, vi } from 'vitest';
import { FakeTerminal, stateAfter, utf8 } from '../../testing/index.ts';
import { createDialogueSessionFactory, FRESH_LAUNCH } from '../registry.ts';
import { IGNORED_UPDATES, isIgnoredMethod } from './ignored.ts';
import { unknownTurns } from './unknown-turns.ts';
import { WireUpdate } from './wire.ts';

const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const modesOf = (...ids) => ({ currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) });

/** An agent that answers each method from `answers`, and leaves a prompt open unless that has an answer for it. */
function connect(kind, { can = {}, modes, launch = {}, answers = {}, environment = {} } = {}) {
  const [terminal, events, sent] = [new FakeTerminal(), [], []];
  let [printing, ids, log] = [Promise.resolve(), 0, null];
  const print = (message) =>
    (printing = printing.then(() => terminal.print(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)));
  const usual = {
    initialize: { result: { protocolVersion: 1, agentCapabilities: can } },
    'session/prompt': null,
    'session/set_mode': { result: {} },
  };
  terminal.onStderr = (listener) => (log = listener);
  terminal.write = (text) => {
    const message = JSON.parse(text);
    sent.push(message);
    const { [message.method]: answer = { result: { sessionId: 's', modes } } } = { ...usual, ...answers };
    if (message.method && answer) void print({ id: message.id, ...answer });
  };
  const session = createDialogueSessionFactory(
    { now: () => 0, sleep: async () => {}, newID: () => `id-${++ids}`, ...environment },
    { ...FRESH_LAUNCH, ...launch },
  )('chat', terminal, kind);
  void (async () => {
    for await (const event of session.transcript) events.push(event);
  })();
  const state = () => stateAfter(events);
  const until = (read) => vi.waitUntil(read, { interval: 1, timeout: 20_000 });
  return {
    session,
    sent,
    print,
    until,
    state,
    log: (line) => log(utf8(`${line}\n`)),
    update: (update) => print({ method: 'session/update', params: { sessionId: 's', update } }),
    async prompt() {
      await session.start();
      await session.send({ type: 'text', text: 'Go' });
    },
    /** Resolves to what the user saw, if anything, and to the option that the agent got. */
    async ask(toolCall, type, meanwhile) {
      const id = `request-${++ids}`;
      const params = { sessionId: 's', options: OPTIONS, toolCall: { toolCallId: id, ...toolCall } };
      const answer = () => sent.find((message) => message.id === id)?.result.outcome.optionId;
      await print({ id, method: 'session/request_permission', params });
      await meanwhile?.();
      await until(() => answer() ?? state().approvals[0]);
      const [request] = state().approvals;
      if (request) await session.approve(request, { type, reason: '' });
      await until(() => answer() && state().approvals.length === 0);
      return { request, option: answer() };
    },
  };
}

const command = (text, more) => ({ kind: 'execute', title: text, rawInput: { command: text, ...more } });
const edit = (path) => ({ kind: 'edit', content: [{ type: 'diff', path, newText: 'x' }] });

test('Gemini CLI keeps asking in Accept edits, and Parley accepts only ordinary files of the project', async () => {
  const launch = { findings: { defaultMode: 'autoEdit', realFolder: '/app' } };
  const agent = connect('gemini', { modes: modesOf('default', 'autoEdit'), launch });
  await agent.prompt();
  expect(await agent.ask(edit('/app/src/a.ts'), 'deny')).toEqual({ option: 'allow_once' });
  const paths = [
    '/app2/a',
    '/app/../a',
    '/app/.git/config',
    '/app/.gemini/settings.json',
    '/app/package.json',
  ];
  for (const call of [...paths.map(edit), { ...edit('/app/a'), locations: [{ path: '/b' }] }, command('ls')])
    expect((await agent.ask(call, 'deny')).option).toBe('reject_once');
  await agent.session.configure({ permissionMode: 'default' });
  expect((await agent.ask(edit('/app/src/a.ts'), 'deny')).option).toBe('reject_once');
  expect(agent.sent.map(({ method }) => method)).not.toContain('session/set_mode');
});

test.each(['cwd', 'workdir', 'dir_path'])('a command with its own %s says where it runs', async (field) => {
  const agent = connect('gemini', { launch: { findings: { realFolder: '/app' } } });
  await agent.prompt();
  const reasonIn = async (folder) =>
    (await agent.ask(command('rm -r *', { [field]: folder }), 'deny')).request.reason;
  expect([await reasonIn('/home'), await reasonIn('/app')]).toEqual(['It runs in /home.', null]);
});

describe('Always allow', () => {
  test.each([
    ['this exact command', command('rm a'), [command('rm -rf a'), command('rm a', { cwd: '/other' })]],
    [
      'edits to this file',
      edit('/a'),
      [edit('/b'), { ...edit('/a'), kind: 'delete' }, { ...edit('/a'), locations: [{ path: '/b' }] }],
    ],
  ])('of %s is kept by Parley, and grants no more', async (scope, call, others) => {
    const beforeTool = vi.fn(async () => {});
    const agent = connect('acp', { modes: modesOf('ask', 'plan'), environment: { beforeTool } });
    await agent.prompt();
    const first = await agent.ask(call, 'allowAlways');
    expect([first.request.alwaysScope, first.option]).toEqual([
      `${scope}, until the agent restarts`,
      'allow_once',
    ]);
    expect(await agent.ask(call, 'deny')).toEqual({ option: 'allow_once' });
    expect(beforeTool).toHaveBeenCalledOnce();
    for (const other of others) expect((await agent.ask(other, 'deny')).option).toBe('reject_once');
    await agent.session.configure({ permissionMode: 'plan' });
    expect((await agent.ask(call, 'deny')).option).toBe('reject_once');
  });

  test('is not offered for a command that is known only by its title', async () => {
    const agent = connect('acp');
    await agent.prompt();
    expect((await agent.ask({ kind: 'execute', title: 'Run tests' }, 'deny')).request.alwaysScope).toBeNull();
  });
});

describe('OpenCode', () => {
  test('a request waits for the arguments that follow it, and a call that has yet to ask is not running', async () => {
    const agent = connect('opencode', { environment: { sleep: () => new Promise(() => {}) } });
    await agent.prompt();
    const call = { toolCallId: 'c', title: 'charts_draw_chart', kind: 'other', rawInput: {} };
    await agent.update({ sessionUpdate: 'tool_call', ...call, status: 'pending' });
    const { request } = await agent.ask(call, 'allow', async () => {
      await agent.update({
        sessionUpdate: 'tool_call',
        toolCallId: 'next',
        status: 'in_progress',
        ...command('ls'),
      });
      await agent.update({
        sessionUpdate: 'tool_call_update',
        ...call,
        status: 'in_progress',
        rawInput: { title: 'Sales' },
      });
    });
    expect(request).toMatchObject({
      input: { title: 'Sales' },
      detail: { type: 'mcp', server: 'charts', tool: 'draw_chart' },
    });
    expect([...agent.state().toolCalls].map(({ status }) => status.type)).toEqual(['inProgress', 'pending']);
  });

  test('no edit is allowed in a plan, even if it asks', async () => {
    const agent = connect('opencode', { modes: modesOf('plan', 'build') });
    await agent.prompt();
    expect(await agent.ask(edit('/a'), 'allow')).toEqual({ option: 'reject_once' });
  });

  test('a retry is told from its log, but not one for a title', async () => {
    const agent = connect('opencode');
    await agent.prompt();
    for (const small of [true, false])
      agent.log(`message="stream error" session.id=s small=${small} error.error="Rate limit"`);
    expect(await agent.until(() => agent.state().apiRetry)).toMatchObject({
      attempt: 1,
      reason: 'rateLimit',
    });
  });
});

test('Gemini CLI’s retry is no thought', async () => {
  const agent = connect('gemini');
  await agent.prompt();
  const text = '[Retry 1/10] {"error":{"code":500,"message":"Oops"}}. Retrying in 5s...';
  await agent.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } });
  expect(await agent.until(() => agent.state().apiRetry)).toEqual({
    attempt: 1,
    maxAttempts: 10,
    retryAt: 5000,
    reason: 'serverError',
    httpStatus: 500,
  });
});

test.each([
  ['gemini', ['default', 'autoEdit', 'yolo'], { findings: { defaultMode: 'autoEdit' } }, 'autoEdit'],
  [
    'gemini',
    ['default', 'autoEdit'],
    { permissionMode: 'autoEdit', findings: { refusedModes: ['autoEdit'] } },
    'default',
  ],
  ['opencode', ['careful', 'build'], { findings: { ownModes: ['careful'] } }, 'careful'],
  ['opencode', ['unchecked', 'build'], { findings: {} }, 'build'],
  ['acp', ['bypassPermissions', 'ask'], {}, 'ask'],
])('%s with the modes %j and %j starts in %s', async (kind, ids, launch, mode) => {
  const agent = connect(kind, { modes: modesOf(...ids), launch });
  await agent.session.start();
  expect(await agent.until(() => agent.state().configuration.permissionMode)).toBe(mode);
});

test.each([
  ['fetch failed', -32603, undefined, 'other'],
  ['The session’s model was not found', -32603, undefined, 'other'],
  ['Service failure', -32603, ['old'], 'other'],
  ['Service failure', -32603, ['another'], 'sessionMissing'],
  ['Session old not found', -32602, undefined, 'sessionMissing'],
  ['Gone', -32002, undefined, 'sessionMissing'],
])('a load that fails with “%s” (%d), with %j listed, is %s', async (message, code, listed, kind) => {
  const agent = connect('acp', {
    can: { loadSession: true, sessionCapabilities: { list: listed && {} } },
    launch: { resume: 'old' },
    answers: {
      'session/load': { error: { code, message } },
      'session/list': { result: { sessions: listed?.map((sessionId) => ({ sessionId })) } },
    },
  });
  await expect(agent.session.start()).rejects.toMatchObject({ reason: { kind } });
});

test('the account in use is told, and so is a change', async () => {
  const accounts = [{ label: 'API key' }, { label: 'Team plan', active: true }];
  const agent = connect('acp', {
    can: { auth: { status: {} } },
    answers: { 'auth/status': { result: { state: 'authenticated', accounts } } },
  });
  await agent.session.start();
  expect(await agent.until(() => agent.state().configuration.account)).toBe('Team plan');
  await agent.print({ method: 'auth/status_update', params: { accounts: accounts.slice(0, 1) } });
  await agent.until(() => agent.state().configuration.account === 'API key');
});

test('an agent that is older than any that has been tried is refused', async () => {
  const result = { protocolVersion: 1, agentInfo: { name: 'OpenCode', version: '1.9.0' } };
  const agent = connect('opencode', { answers: { initialize: { result } } });
  await expect(agent.session.start()).rejects.toMatchObject({ reason: { kind: 'tooOld' } });
});

// After a # comes the id of the turn's reply.
test.each([
  [['a', 'b', 'c'], ['a'], ['b', 'c']],
  [['go', 'go', 'go'], ['go', 'go'], ['go']],
  [
    ['a', 'b', 'try /compact'],
    ['a', '/compact'],
    ['b', 'try /compact'],
  ],
  [['summary', 'c', 'd'], ['a', 'b', 'c'], ['d']],
  [['A long template#1', 'b'], ['/init#1'], ['b']],
  [['b#2', 'a'], ['a#1', 'b#2'], ['a']],
])('of the history %j, a chat with %j lacks %j', (history, known, lacking) => {
  const split = (turns) => turns.map((turn) => turn.split('#'));
  const turns = unknownTurns(
    split(history).map(([prompt, messageId]) => ({ prompt, updates: [{ messageId }] })),
    split(known).map(([prompt, agentMessageID = null]) => ({ prompts: [prompt], agentMessageID })),
  );
  expect(turns.map(({ prompt }) => prompt)).toEqual(lacking);
});

test('every update and method in the published schema is used, or ignored on purpose', () => {
  const path = createRequire(import.meta.url).resolve('@agentclientprotocol/sdk/schema/v1/schema.json');
  const { $defs } = JSON.parse(readFileSync(path, 'utf8'));
  const read = WireUpdate.options.flatMap(({ shape }) => [...shape.sessionUpdate.values]);
  const updates = $defs.SessionUpdate.oneOf.map(({ properties }) => properties.sessionUpdate.const);
  expect(updates.filter((kind) => !read.includes(kind) && !IGNORED_UPDATES.has(kind))).toEqual([]);

  const source = ['connection', 'driver', 'open-session', 'session-options']
    .map((name) => readFileSync(new URL(`${name}.ts`, import.meta.url), 'utf8'))
    .join('');
  const methods = Object.values($defs).flatMap((type) => type['x-method'] ?? []);
  expect(methods.filter((method) => !source.includes(`'${method}'`) && !isIgnoredMethod(method))).toEqual([]);
});
