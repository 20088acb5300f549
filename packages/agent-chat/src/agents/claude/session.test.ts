import { expect, test, vi } from 'vitest';
import { AgentChatRunner } from '../../reducer/runner.ts';
import { describeChat, emptyChat, FakeTerminal } from '../../testing/index.ts';
import { outputOf } from '../../tools/tool-text.ts';
import { createDialogueSessionFactory } from '../registry.ts';
import { claudeCode } from './index.ts';

/** The reducer, its runner and the adapter together, with the test as the CLI. */
async function openChat({ initialize = true } = {}) {
  let ids = 0;
  const terminal = new FakeTerminal();
  const chat = {
    terminal,
    state: { ...emptyChat(), agentKind: 'claude' },
    sent: () => terminal.written.map((line) => JSON.parse(line)),
    async print(...lines) {
      await terminal.print(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
      await new Promise((resolve) => setImmediate(resolve));
    },
    send(text) {
      chat.dispatch({ type: 'inputChanged', text });
      chat.dispatch({ type: 'sendMessage' });
      return chat.sent().at(-1).uuid;
    },
    ended: () => vi.waitFor(() => expect(chat.state.isTerminated).toBe(true)),
  };
  chat.dispatch = new AgentChatRunner({
    store: { getState: () => chat.state, setState: (state) => (chat.state = state) },
    dialogueSessionFactory: createDialogueSessionFactory({
      now: () => 0,
      sleep: async () => {},
      newID: () => `id-${++ids}`,
    }),
    terminal,
    settings: () => ({ costAlertThresholdUSD: null }),
  }).dispatch;
  chat.dispatch({ type: 'onAppear' });
  await vi.waitFor(() => expect(terminal.written).toHaveLength(1));
  // It sends `initialize`, `apply_flag_settings` and `get_settings`, each after the answer to the last.
  for (let left = initialize ? 3 : 0; left > 0; left--)
    await chat.print({
      type: 'control_response',
      response: { request_id: chat.sent().at(-1).request_id, response: {} },
    });
  return chat;
}

const stream = (event) => ({ type: 'stream_event', event });
const streamedText = (id, text) => [
  stream({ type: 'message_start', message: { id } }),
  stream({ type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } }),
  stream({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } }),
];
const snapshot = (id, text, more) => ({
  type: 'assistant',
  message: { id, content: [{ type: 'text', text }] },
  ...more,
});
const lifecycle = (command_uuid, state) => ({ type: 'command_lifecycle', command_uuid, state });
const result = (more) => ({ type: 'result', is_error: false, ...more });

test('launches with summaries, subagent text, task tools and an explicit mode that is never bypass', () => {
  const { args, env } = claudeCode.launch({ resume: null, model: null, permissionMode: 'bypassPermissions' });
  expect(args.join(' ')).toContain(
    '--thinking-display summarized --include-hook-events --forward-subagent-text --permission-mode default',
  );
  expect(env).toEqual({ CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' });
});

test.each([
  ['extends', 'Hel', 'Hello'],
  ['replaces', 'Wrong', 'Hello'],
])('a snapshot %s the deltas', async (_, streamed, final) => {
  const chat = await openChat();
  await chat.print(...streamedText('m', streamed), snapshot('m', final));
  expect(describeChat(chat.state)).toEqual(['assistant: Hello']);
});

test('a command’s output is polled, and each part shown once though the CLI returns only the end', async () => {
  const chat = await openChat();
  const use = { type: 'tool_use', id: 'use', name: 'Bash', input: { command: 'build' } };
  await chat.print(
    { type: 'assistant', message: { id: 'm', content: [use] } },
    { type: 'system', subtype: 'task_started', task_id: 't', tool_use_id: 'use', task_type: 'local_bash' },
  );
  for (const [output, total_bytes] of [
    ['é1\n', 4],
    ['é1\n', 4],
    ['1\n🙂世\n', 12],
  ]) {
    await chat.print({
      type: 'control_response',
      response: { request_id: chat.sent().at(-1).request_id, response: { output, total_bytes } },
    });
  }
  expect(chat.state.toolCalls.at(0).liveOutput).toBe('é1\n🙂世\n');
  expect(chat.state.toolCalls.at(0).printedLines).toEqual({ count: 2, isExact: true });

  await chat.print({
    type: 'control_response',
    response: { request_id: chat.sent().at(-1).request_id, response: { output: 'a\n', total_bytes: 9000 } },
  });
  expect(chat.state.toolCalls.at(0).printedLines).toEqual({ count: 3, isExact: false });
});

const wrapped = (path, reason = 'Output too large (1MB). Full output') =>
  `<persisted-output>\n${reason} saved to: ${path}\n\nPreview (first 2KB):\nstart\n...\n</persisted-output>`;

async function outputFor(content, is_error = false) {
  const chat = await openChat();
  const result = { type: 'tool_result', tool_use_id: 'use', content, is_error };
  await chat.print(
    {
      type: 'assistant',
      message: { id: 'm', content: [{ type: 'tool_use', id: 'use', name: 'Bash', input: {} }] },
    },
    { type: 'user', session_id: 'own', message: { content: [result] } },
  );
  return outputOf(chat.state.toolCalls.at(0));
}

test.each([
  '/home/me/.ssh/id_rsa',
  '/home/me/tool-results/a.txt',
  '/projects/p/other/tool-results/a.txt',
  '/projects/p/own/tool-results/../../../../etc/passwd',
  '/projects/p/own/tool-results/..',
  'own/tool-results/a.txt',
])('a tool’s text that names %s as its saved output stays text', async (path) => {
  for (const isError of [false, true])
    expect(await outputFor(wrapped(path), isError)).toEqual({ text: wrapped(path) });
});

test('output that the CLI saved among the session’s results is found there, and known to be cut', async () => {
  const path = '/projects/p/own/tool-results/a.txt';
  const output = { text: 'start', overflow: { type: 'file', path } };
  expect(await outputFor(wrapped(path))).toEqual(output);
  expect(await outputFor(wrapped(path, 'Too much; only the first 64MB were'))).toEqual({
    ...output,
    keptMegabytes: 64,
  });
});

test('a file’s path and lines are counted as its input streams, whatever the pieces', async () => {
  const chat = await openChat();
  const json = JSON.stringify({ file_path: '/a "b".ts', content: 'one\ntwo\\n\nthree' });
  await chat.print(
    stream({ type: 'message_start', message: { id: 'm' } }),
    stream({
      type: 'content_block_start',
      index: 0,
      content_block: { type: 'tool_use', id: 'use', name: 'Write' },
    }),
    ...Array.from(json, (partial_json) =>
      stream({ type: 'content_block_delta', index: 0, delta: { type: 'input_json_delta', partial_json } }),
    ),
  );
  expect(chat.state.toolCalls.at(0).partialInput).toEqual({ path: '/a "b".ts', lineCount: 2 });
});

test('a snapshot removes those that it supersedes', async () => {
  const chat = await openChat();
  await chat.print(
    snapshot('a', 'Refused', { uuid: 'first' }),
    snapshot('b', 'Answered', { supersedes: ['first'] }),
  );
  expect(describeChat(chat.state)).toEqual(['assistant: Answered']);
});

test('replies stay apart when a gateway repeats its message id', async () => {
  const chat = await openChat();
  await chat.print(
    ...streamedText('m', 'One'),
    snapshot('m', 'One'),
    ...streamedText('m', 'Two'),
    snapshot('m', 'Two'),
  );
  expect(describeChat(chat.state)).toEqual(['assistant: One', 'assistant: Two']);
});

test('a turn that the CLI began does not end the turn of a prompt that crossed it', async () => {
  const chat = await openChat();
  const id = chat.send('Mine');
  await chat.print(
    snapshot('a', 'Task done'),
    result({ origin: { kind: 'task-notification' }, total_cost_usd: 1 }),
  );
  expect(chat.state.status.type).toBe('streaming');
  await chat.print(lifecycle(id, 'started'), snapshot('b', 'Answer'), result({ total_cost_usd: 3 }));
  expect(describeChat(chat.state)).toEqual([
    'user: Mine',
    'assistant: Task done',
    'assistant: Answer',
    '-- completed',
  ]);
  expect(chat.state.costUSD).toBe(3);
});

test('a prompt cancelled before it started ends its turn', async () => {
  const chat = await openChat();
  await chat.print(lifecycle(chat.send('Go'), 'cancelled'));
  expect(describeChat(chat.state)).toEqual(['user: Go', '-- stopped']);
});

test('"always" grants the one rule that its label names', async () => {
  const chat = await openChat();
  const rule = {
    type: 'addRules',
    behavior: 'allow',
    destination: 'localSettings',
    rules: [{ toolName: 'Bash', ruleContent: 'git init *' }],
  };
  const others = [
    { type: 'addDirectories', directories: ['/'], destination: 'session' },
    { type: 'setMode', mode: 'acceptEdits', destination: 'session' },
  ];
  const ask = (request_id, permission_suggestions) => ({
    type: 'control_request',
    request_id,
    request: {
      subtype: 'can_use_tool',
      tool_name: 'Bash',
      input: { command: 'git init' },
      permission_suggestions,
    },
  });
  await chat.print(ask('a', [...others, rule]), ask('b', others));
  expect(chat.state.approvals.map(({ alwaysScope }) => alwaysScope)).toEqual([
    '“git init *” in this project',
    null,
  ]);

  const decision = {
    type: 'approvalDecision',
    request: chat.state.pendingApproval,
    decision: { type: 'allowAlways' },
  };
  chat.dispatch(decision);
  chat.dispatch(decision);
  expect(
    chat
      .sent()
      .filter(({ response }) => response)
      .map(({ response }) => response.response.updatedPermissions),
  ).toEqual([[rule]]);
});

test('a request that cannot be shown is declined, visibly', async () => {
  const chat = await openChat();
  chat.send('Go');
  await chat.print({ type: 'control_request', request_id: 'r', request: { subtype: 'elicitation' } });
  expect(chat.sent().at(-1).response).toMatchObject({ subtype: 'error', request_id: 'r' });
  expect(describeChat(chat.state).at(-1)).toMatch(/Declined.*elicitation/);
});

test('rejected overage beside an allowed limit is no error, and the reset time is in milliseconds', async () => {
  const chat = await openChat();
  await chat.print({
    type: 'rate_limit_event',
    rate_limit_info: {
      status: 'allowed',
      overageStatus: 'rejected',
      resetsAt: 100,
      rateLimitType: 'five_hour',
    },
  });
  expect(chat.state).toMatchObject({
    status: { type: 'idle' },
    rateLimit: { window: '5-hour', resetsAt: 100_000 },
  });
});

test('a death mid-turn fails the turn with the end of stderr, and keeps every word', async () => {
  const chat = await openChat();
  chat.send('Go');
  await chat.print(...streamedText('m', 'Half'));
  chat.send('Unread');
  chat.terminal.end({ signal: 'SIGKILL', stderrTail: 'out of memory' });
  await chat.ended();
  expect(describeChat(chat.state)).toEqual(['user: Go', 'assistant: Half', '-- failed (crashed)']);
  expect(chat.state).toMatchObject({ queue: [{ input: [{ text: 'Unread' }] }], isQueuePaused: true });
  expect(chat.state.status.error).toEqual({
    kind: 'crashed',
    message: 'Claude Code was killed by SIGKILL.',
    detail: 'out of memory',
  });
});

test('a CLI that rejects our flags is too old, and the prompt returns to the draft', async () => {
  const chat = await openChat({ initialize: false });
  chat.terminal.end({ exitCode: 1, stderrTail: "error: unknown option '--thinking-display'" });
  await vi.waitFor(() => expect(chat.state.commandError?.kind).toBe('tooOld'));
  chat.send('Go');
  await vi.waitFor(() => expect(chat.state.inputDraft).toBe('Go'));
});

test('a session that the CLI no longer has is named as such', async () => {
  const chat = await openChat({ initialize: false });
  await chat.print(result({ is_error: true, startup_failure_reason: 'resume_target_not_found' }));
  expect(chat.state.commandError.kind).toBe('sessionMissing');
});
