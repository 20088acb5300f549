import { expect, test, vi } from 'vitest';
import { FRESH_LAUNCH } from '../agent-definition.ts';
import { ClaudeDriver } from './driver.ts';

const settle = () => new Promise((resolve) => setImmediate(resolve));

/** A started driver, whose requests are answered from `answers`. */
async function start(answers = {}, options = {}, host = {}) {
  let ids = 0;
  const [events, sent] = [[], []];
  const line = (json) => driver.lines.line(JSON.stringify(json));
  const driver = new ClaudeDriver(
    {
      now: () => 5000,
      sleep: () => new Promise(() => {}),
      newID: () => `id-${++ids}`,
      emit: (event) => events.push(event),
      write(message) {
        sent.push(message);
        const { request_id, request } = message;
        if (request)
          line({ type: 'control_response', response: { request_id, response: answers[request.subtype] } });
      },
      ...host,
    },
    { ...FRESH_LAUNCH, ...options },
  );
  events.push(...(await driver.start()));
  const all = (type) => events.filter((event) => event.type === type);
  return {
    driver,
    all,
    sent,
    asked: (subtype) => sent.flatMap(({ request }) => (request?.subtype === subtype ? request : [])),
    configuration: () => Object.assign({}, ...all('configuration').map(({ configuration }) => configuration)),
    async print(...lines) {
      for (const json of lines) line(json);
      await settle();
    },
  };
}

const system = (subtype, fields) => ({ type: 'system', subtype, ...fields });
const request = (fields) => ({ type: 'control_request', request_id: crypto.randomUUID(), request: fields });
const call = (id, name, input) => ({
  type: 'assistant',
  message: { id: 'm', content: [{ type: 'tool_use', id, name, input }] },
});
const hook = (tool_use_id, tool_name = 'Bash') =>
  request({ subtype: 'hook_callback', input: { tool_use_id, tool_name, tool_input: { command: 'x' } } });
const toolResult = (tool_use_id, tool_use_result) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id }] },
  tool_use_result,
});
const ask = (more) =>
  request({ subtype: 'can_use_tool', tool_name: 'Bash', input: { command: 'x' }, ...more });
const END = { type: 'result', is_error: false };

test.each([
  ['plan', undefined, 'plan'],
  ['acceptEdits', undefined, 'acceptEdits'],
  ['dontAsk', undefined, 'dontAsk'],
  ['auto', undefined, 'default'],
  ['bypassPermissions', undefined, 'default'],
  [undefined, 'acceptEdits', 'default'],
  ['plan', 'acceptEdits', 'plan'],
  ['acceptEdits', 'plan', 'plan'],
])('with the user’s mode %s and the project’s %s, a chat starts in %s', async (user, project, mode) => {
  const values = (defaultMode) => ({ permissions: { defaultMode } });
  const sources = [
    { source: 'userSettings', settings: values(user) },
    { source: 'localSettings', settings: values(project) },
  ];
  const chat = await start({ get_settings: { sources, effective: values(project ?? user) } });
  expect(chat.asked('set_permission_mode').at(-1)?.mode ?? 'default').toBe(mode);
  expect(chat.configuration().permissionMode).toBe(mode);
  expect(chat.configuration().permissionModes.map(({ id }) => id)).toContain(mode);
});

test('the default model is the user’s own, also while another is chosen', async () => {
  const models = ['default', 'opus', 'haiku'].map((value) => ({
    value,
    displayName: value.toUpperCase(),
    resolvedModel: value === 'haiku' ? 'h' : 'o',
  }));
  const get_settings = { effective: { model: 'haiku' }, applied: { model: 'o', effort: 'low' } };
  const chat = await start({ initialize: { models }, get_settings }, { model: 'opus' });
  expect(chat.all('offerings')[0].models[0]).toMatchObject({ label: 'HAIKU (default)', resolvedModel: 'h' });
  expect(chat.configuration()).toMatchObject({ model: 'o', defaultEffort: 'low' });
  await chat.driver.configure({ modelChoice: 'default' });
  expect(chat.asked('set_model')).toMatchObject([{ model: 'haiku' }]);

  await chat.print(system('commands_changed', { commands: [{ name: 'triage' }] }));
  expect(chat.all('offerings').at(-1)).toMatchObject({
    commands: expect.arrayContaining([expect.objectContaining({ name: 'triage' })]),
    models: { length: 3 },
  });
});

test.each([
  [{ subscriptionType: 'Claude Max' }, 'Claude Max', 'subscription'],
  [{ tokenSource: 'claude.ai', apiKeySource: 'ANTHROPIC_API_KEY' }, 'API key', 'metered'],
  [{ apiProvider: 'bedrock' }, 'Amazon Bedrock', 'metered'],
])('the account %j is %s', async (given, account, billing) => {
  const chat = await start({ initialize: { account: given } });
  expect(chat.configuration()).toMatchObject({ account, billing });
});

test('a call is queued until its hook, which in a subagent may come first', async () => {
  const beforeTool = vi.fn(async () => {});
  const chat = await start({}, {}, { beforeTool });
  await chat.print(hook('a'));
  await chat.print(call('a', 'Bash', { command: 'x' }), call('b', 'Read', {}));
  const [first, second] = chat.all('toolCallInputReady');
  expect([first.isQueued, second.isQueued, chat.all('toolCallBegan')]).toEqual([undefined, true, []]);
  await chat.print(hook('b', 'Read'));
  expect(chat.all('toolCallBegan')).toMatchObject([{ id: second.id }]);
  expect(beforeTool.mock.calls).toMatchObject([[{ id: first.id }]]);
});

test('a request says what it is for and who asks', async () => {
  const chat = await start();
  const tasks = ['local_agent', 'local_bash'].map((task_type) => ({ task_id: task_type, task_type }));
  await chat.print(
    system('task_started', { task_id: 'agent', description: 'Audit' }),
    system('background_tasks_changed', { tasks }),
    ask({ agent_id: 'agent', input: { command: 'x', description: 'Count files' } }),
  );
  expect(chat.all('approvalRequested')[0].request).toMatchObject({
    subagent: 'Audit',
    description: 'Count files',
  });
  expect(chat.all('backgroundTasks')[0].tasks.map(({ isSubagent }) => isSubagent)).toEqual([true, false]);
});

test.each([
  ['sandboxOverride', false, true, true],
  ['rule', true, true, true],
  ['rule', true, false, false],
])(
  'reason %s, asked to leave the sandbox %s, allowed to %s: leaves it %s',
  async (reason, asks, may, leaves) => {
    const chat = await start({ get_settings: { effective: { sandbox: { allowUnsandboxedCommands: may } } } });
    await chat.print(
      ask({ decision_reason_type: reason, input: { command: 'x', dangerouslyDisableSandbox: asks } }),
    );
    expect(chat.all('approvalRequested')[0].request.detail.leavesSandbox).toBe(leaves);
  },
);

test('"always" is not offered where the CLI forbids it', async () => {
  const chat = await start();
  const rule = { type: 'addRules', behavior: 'allow', destination: 'session', rules: [{ toolName: 'Bash' }] };
  await chat.print(ask({ permission_suggestions: [rule], suppress_always_allow_rule: true }));
  expect(chat.all('approvalRequested')[0].request.alwaysScope).toBeNull();
});

test('scheduled work follows its tools, its firing, the CLI’s own list and the process', async () => {
  const answers = {};
  const chat = await start(answers);
  const work = () => chat.configuration().scheduledWork.map(({ description }) => description);
  const create = (id) => [
    call(id, 'CronCreate', { prompt: id }),
    toolResult(id, { id, humanSchedule: 'Every hour', recurring: true }),
  ];
  await chat.print(...create('build'), ...create('mail'));
  await chat.print(call('w', 'ScheduleWakeup', { reason: 'CI' }), toolResult('w', { scheduledFor: 4000 }));
  await chat.print(call('d', 'CronDelete', { id: 'mail' }), toolResult('d', { id: 'mail' }));
  expect(work()).toEqual(['build', 'CI']);
  await chat.print(END);
  expect(chat.configuration().scheduledWork).toEqual([
    { id: 'build', description: 'build', when: 'Every hour' },
  ]);

  answers.initialize = {
    work_in_flight: { session_cron_list: [{ id: '1', prompt: 'saved', recurring: true }] },
  };
  await chat.print(END);
  expect(work()).toEqual(['saved']);
  chat.driver.closed({ kind: 'crashed', message: '' });
  expect(work()).toEqual([]);
});

const failure = (fields) => ({
  type: 'assistant',
  message: { id: 'm', content: [{ type: 'text', text: 'No' }] },
  ...fields,
});

test.each([
  [[], { result: 'My reply', errors: ['The cause'] }, { kind: 'other', message: 'The cause' }],
  [[], { terminal_reason: 'prompt_too_long' }, { kind: 'badRequest' }],
  [[failure({ error: 'invalid_request' })], {}, { kind: 'badRequest' }],
  [[failure({ error: 'unknown', api_error_status: 413 })], {}, { kind: 'badRequest' }],
  [[failure({ error: 'billing_error', api_error_status: 400 })], {}, { kind: 'billing' }],
])('a turn that fails with %j and %j gives %j', async (lines, fields, error) => {
  const chat = await start();
  await chat.print(...lines, { ...END, is_error: true, ...fields });
  expect(chat.all('sessionEnd')[0].result.error).toMatchObject(error);
});

const hookResponse = (hook_event, fields) =>
  system('hook_response', { hook_name: hook_event, hook_event, ...fields });

test.each([
  [
    hookResponse('PreToolUse', { outcome: 'error', exit_code: 127, stderr: 'Missing\n' }),
    'The hook PreToolUse failed with exit code 127: Missing',
  ],
  [
    hookResponse('Stop', { outcome: 'error', exit_code: 2, stderr: 'Red' }),
    'The hook Stop sent the agent back to work: Red',
  ],
  [
    hookResponse('PostToolUse', { stdout: '{"decision":"block","reason":"Lint"}' }),
    'The hook PostToolUse objected: Lint',
  ],
  [
    hookResponse('PostToolUse', { stdout: '{"continue":false,"stopReason":"Enough"}' }),
    'The hook PostToolUse stopped the agent: Enough',
  ],
  [hookResponse('Stop', { outcome: 'success', stdout: 'Fine' }), undefined],
  [
    system('notification', { key: 'stop-hook-error', text: 'stop hook problem · ctrl+o to see' }),
    'A Stop hook failed, and gave no reason.',
  ],
  [system('notification', { text: 'Something else · ctrl+o to see' }), 'Something else'],
  [system('vcs_state_changed', { kind: 'commit' }), undefined],
  [
    failure({
      error: 'invalid_request',
      api_error: 'media_removed',
      api_error_params: { media: 'document' },
    }),
    expect.stringContaining('a PDF'),
  ],
])('%j gives the notice %s', async (line, text) => {
  const chat = await start();
  await chat.driver.send([{ type: 'text', text: 'Go' }]);
  await chat.print(line);
  expect(chat.all('notice')[0]?.notice.text).toEqual(text);
  expect(chat.all('unknownEvent')).toEqual([]);
});

test('each time that a Stop hook blocks is told once, whatever kind of hook it is', async () => {
  const chat = await start();
  const feedback = (text) => ({
    type: 'user',
    hook_feedback: {},
    message: { content: [{ type: 'text', text }] },
  });
  const problem = system('notification', { key: 'stop-hook-error', text: '' });
  await chat.print(
    failure(),
    hookResponse('Stop', { exit_code: 2, stderr: 'Red' }),
    feedback('Red'),
    problem,
  );
  await chat.print(failure(), feedback('Not done'), problem);
  expect(chat.all('notice').map(({ notice }) => notice.text)).toEqual([
    expect.stringMatching(/Red$/),
    'Not done',
  ]);
});

test('extra usage is told apart from being near the limit', async () => {
  const chat = await start();
  const limit = (rate_limit_info) => ({ type: 'rate_limit_event', rate_limit_info });
  await chat.print(limit({ status: 'allowed_warning' }), limit({ status: 'rejected', isUsingOverage: true }));
  expect(chat.all('rateLimitStatus').map(({ info }) => info.isExtraUsage)).toEqual([undefined, true]);
});

const planHook = (tool_name, tool_input, more) =>
  request({
    subtype: 'hook_callback',
    input: {
      tool_use_id: 'a',
      tool_name,
      tool_input,
      permission_mode: 'plan',
      transcript_path: '/projects/config/projects/-app/1.jsonl',
      ...more,
    },
  });
const lastAnswer = (chat) => chat.sent.at(-1).response.response;
const decisionOf = (chat) => lastAnswer(chat).hookSpecificOutput?.permissionDecision;

test.each([
  ['Edit', { file_path: '/app/README.md' }, 'deny'],
  ['NotebookEdit', { notebook_path: '/app/a.ipynb' }, 'deny'],
  ['Write', { file_path: '/projects/config/plans/a.md' }, undefined],
  ['Write', { file_path: '/projects/config/plans/../CLAUDE.md' }, 'deny'],
  ['Write', { file_path: '/app/docs/ideas/a.md' }, undefined],
  ['Write', { file_path: '/app/docs/ideas/a.sh' }, 'deny'],
  ['Bash', { command: 'npm run build' }, 'ask'],
  ['Monitor', { command: 'npm run build' }, 'ask'],
  ['Bash', { command: 'git branch -a | sort -r' }, undefined],
  ['Bash', { command: 'ls | sort -o list' }, 'ask'],
  ['mcp__my_charts__draw', {}, 'ask'],
  ['mcp__my_charts__list', {}, undefined],
  ['ExitPlanMode', {}, undefined],
])('in a plan, the hook answers %s of %j with %s', async (name, input, decision) => {
  const tools = [{ name: 'draw' }, { name: 'list', annotations: { readOnly: true } }];
  const chat = await start({
    get_settings: { effective: { plansDirectory: './docs/ideas/' } },
    mcp_status: { mcpServers: [{ name: 'my.charts', tools }] },
  });
  await chat.print(planHook(name, input));
  expect(decisionOf(chat)).toBe(decision);
});

test('a subagent with a mode of its own edits only once the plan is approved', async () => {
  const chat = await start();
  const edit = () =>
    planHook('Write', { file_path: '/app/a' }, { permission_mode: 'acceptEdits', agent_id: 'agent' });
  await chat.print(system('status', { status: null, permissionMode: 'plan' }), edit());
  expect(decisionOf(chat)).toBe('deny');
  await chat.print(system('status', { status: null, permissionMode: 'default' }), edit());
  expect(decisionOf(chat)).toBeUndefined();
});

test.each(['mode', 'safetyCheck'])(
  'in a plan, another file in the plans folder is denied: %s',
  async (reason) => {
    const chat = await start();
    const input = { file_path: '/projects/config/plans/other.md' };
    await chat.print(planHook('Write', input));
    await chat.print(ask({ tool_name: 'Write', input, tool_use_id: 'a', decision_reason_type: reason }));
    expect([lastAnswer(chat).behavior, chat.all('approvalRequested')]).toEqual(['deny', []]);
  },
);

test('Always allow is not offered for a command that a plan would ask about again', async () => {
  const chat = await start();
  const permission_suggestions = [
    { type: 'addRules', behavior: 'allow', rules: [{ toolName: 'Bash' }], destination: 'session' },
  ];
  await chat.print(planHook('Bash', { command: 'x' }));
  await chat.print(...['a', 'b'].map((tool_use_id) => ask({ tool_use_id, permission_suggestions })));
  expect(chat.all('approvalRequested').map((event) => event.request.alwaysScope)).toEqual([
    null,
    expect.any(String),
  ]);
});
