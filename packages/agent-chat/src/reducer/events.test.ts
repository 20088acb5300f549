import { describe, expect, test } from 'vitest';
import {
  describeChat,
  emptyChat,
  SAMPLE_REQUEST,
  SAMPLE_RESULT,
  sample,
  sampleTurns,
  stateAfter,
  TestStore,
} from '../testing/index.ts';
import { closingEvents } from './closing-events.ts';

const replying = stateAfter([sample('turnStarted'), sample('messageStarted')]);
const calling = stateAfter([sample('toolCallStarted'), sample('toolCallInputReady', { at: 100 })], replying);
const after = (state, ...events) => stateAfter(events, state);
const reply = (state) => state.transcript.get('reply');
const call = (state) => state.toolCalls.get('call');
const retry = (attempt) => sample('apiRetry', { retry: { ...sample('apiRetry').retry, attempt } });
const error = { kind: 'crashed', message: 'Gone' };
const failedEnd = sample('sessionEnd', { result: { ...SAMPLE_RESULT, outcome: 'failed', error } });

describe('the process', () => {
  test('sessionInit stores the info, and is idle only when no turn is open', () => {
    const init = sample('sessionInit');
    expect(stateAfter([sample('terminated'), init])).toMatchObject({
      sessionInit: init.info,
      status: { type: 'idle' },
    });
    expect(after(replying, init).status.type).toBe('streaming');
    expect(after(replying, init).turns.at(0).agentSessionID).toBe('own');
  });

  test('terminated ends all that was pending, and agentStarted clears its error', () => {
    const state = after(
      calling,
      sample('approvalRequested'),
      sample('backgroundTasks'),
      sample('terminated', { error }),
    );
    expect(state).toMatchObject({
      status: { type: 'error', error },
      pendingApproval: null,
      backgroundTasks: [],
      openTurn: null,
    });
    expect(after(state, sample('agentStarted')).status.type).toBe('idle');
    expect(stateAfter([sample('terminated')]).status.type).toBe('terminated');
  });

  test('offerings replace the commands and models', () => {
    expect(stateAfter([sample('offerings')])).toMatchObject({
      commands: [{ name: 'compact' }],
      models: [{ id: 'fast' }],
    });
  });

  test('configuration merges', () => {
    expect(stateAfter([sample('sessionInit'), sample('configuration')]).configuration).toEqual({
      model: 'model',
      permissionMode: 'plan',
    });
  });

  test('closing events leave nothing running, in the background either', () => {
    const busy = after(calling, sample('toolCallProgress'), sample('backgroundTasks'));
    const state = after(busy, ...closingEvents(busy, 'interrupted', 5));
    expect(describeChat(state)).toEqual(['Bash: stopped', '-- interrupted']);
    expect(reply(state).isStreaming).toBe(false);
  });
});

describe('messages', () => {
  test('turnStarted and userMessage open a turn with the prompt', () => {
    const state = stateAfter([sample('turnStarted'), sample('userMessage')]);
    expect(describeChat(state)).toEqual(['user: Hello']);
    expect(state.status.type).toBe('streaming');
  });

  test('messageStarted appends an empty message', () => {
    expect(reply(replying)).toMatchObject({
      role: 'assistant',
      model: 'model',
      content: [],
      isStreaming: true,
    });
  });

  test('textDelta creates a text segment, then appends to it', () => {
    expect(reply(after(replying, sample('textDelta'), sample('textDelta'))).content).toEqual([
      { type: 'text', index: 0, text: 'word word ' },
    ]);
  });

  test('textDelta leaves everything else identical by reference', () => {
    const before = stateAfter([
      ...sampleTurns(100),
      sample('turnStarted'),
      sample('messageStarted'),
      sample('textDelta'),
    ]);
    const state = after(before, sample('textDelta'));
    expect([...state.transcript].filter((message, index) => message !== before.transcript.at(index))).toEqual(
      [reply(state)],
    );
    expect(Object.keys(state).filter((key) => state[key] !== before[key])).toEqual(['transcript']);
  });

  test('thinking starts, grows and ends with a duration', () => {
    const thinking = after(
      replying,
      sample('thinkingStarted', { at: 10 }),
      sample('thinkingDelta'),
      sample('thinkingDelta'),
    );
    expect(thinking.status.type).toBe('thinking');
    expect(reply(thinking).content[0].thinking).toEqual({
      text: 'hmm hmm ',
      startedAt: 10,
      durationMs: null,
    });
    expect(reply(after(thinking, sample('thinkingEnded'))).content[0].thinking.durationMs).toBe(1200);
    expect(
      reply(after(thinking, sample('thinkingEnded', { at: 40, durationMs: null }))).content[0].thinking
        .durationMs,
    ).toBe(30);
  });

  test('citation follows its text, which can still grow', () => {
    expect(
      describeChat(after(replying, sample('textDelta'), sample('citation'), sample('textDelta'))),
    ).toEqual(['assistant: word word ', 'citation: A page']);
  });

  test('blockReplaced swaps the text', () => {
    expect(describeChat(after(replying, sample('textDelta'), sample('blockReplaced')))).toEqual([
      'assistant: other',
    ]);
  });

  test('blocksAbandoned drops later blocks and their tool calls', () => {
    const state = after(
      replying,
      sample('textDelta'),
      sample('toolCallStarted', { index: 1 }),
      sample('blocksAbandoned', { fromIndex: 1 }),
    );
    expect(describeChat(state)).toEqual(['assistant: word ']);
    expect(state.toolCalls.size).toBe(0);
  });

  test('messageCompleted finalises the message', () => {
    const completed = sample('messageCompleted');
    expect(reply(after(replying, completed))).toMatchObject({
      isStreaming: false,
      stopReason: 'endTurn',
      usage: completed.usage,
    });
  });

  test('notice joins the turn', () => {
    expect(describeChat(after(replying, sample('notice')))).toEqual(['notice: Note']);
  });
});

describe('tool calls', () => {
  test('toolCallStarted inserts the call and marks its place', () => {
    const state = after(replying, sample('toolCallStarted'));
    expect(call(state)).toMatchObject({
      name: 'Bash',
      kind: 'execute',
      status: { type: 'pending' },
      parentMessageID: 'reply',
    });
    expect(reply(state).content).toEqual([{ type: 'toolCall', index: 0, toolCallID: 'call' }]);
  });

  test('toolCallInputReady sets the input and starts the clock', () => {
    expect(call(calling)).toMatchObject({
      input: { command: 'ls' },
      status: { type: 'inProgress', startedAt: 100 },
    });
  });

  test('toolCallCompleted and toolCallFailed end it', () => {
    expect(call(after(calling, sample('toolCallCompleted', { at: 350 }))).status).toEqual({
      type: 'completed',
      at: 350,
      duration: 250,
      output: { text: 'file' },
    });
    expect(call(after(calling, sample('toolCallFailed'))).status).toMatchObject({
      type: 'failed',
      reason: { exitCode: 2 },
    });
  });

  test('toolCallInputProgress shows how far the input has come, until it is whole', () => {
    const writing = after(replying, sample('toolCallStarted'), sample('toolCallInputProgress'));
    expect(call(writing).partialInput).toEqual({ path: '/project/a.ts', lineCount: 12 });
    expect(call(after(writing, sample('toolCallInputReady'))).partialInput).toBeNull();
  });

  test('toolCallOutput keeps the end of a running command’s output', () => {
    const { liveOutput, printedLines } = call(
      after(
        calling,
        sample('toolCallOutput', { text: `a\nb\n${'x'.repeat(50_000)}` }),
        sample('toolCallOutput'),
      ),
    );
    expect([liveOutput.length, liveOutput.slice(-6)]).toEqual([16_384, 'xtick\n']);
    expect(printedLines).toEqual({ count: 3, isExact: true });
  });

  test('approvals queue up, outlive the turn, and do not count as running time', () => {
    const second = { ...SAMPLE_REQUEST, id: 'second', toolCallID: null };
    const asking = after(
      calling,
      sample('approvalRequested'),
      sample('approvalRequested', { request: second }),
    );
    expect(asking).toMatchObject({ status: { type: 'awaitingApproval' }, pendingApproval: SAMPLE_REQUEST });

    const allowed = after(asking, sample('approvalResolved', { at: 9000 }));
    expect(call(allowed).status).toEqual({ type: 'inProgress', startedAt: 9000 });
    expect(after(allowed, sample('sessionEnd')).pendingApproval).toEqual(second);
  });

  test('a subagent’s output ends a retry, but does not say what the main agent is doing', () => {
    const nested = [
      sample('messageStarted', { id: 'nested', parentToolUseID: 'call' }),
      sample('textDelta', { messageID: 'nested' }),
    ];
    expect(after(calling, retry(3), ...nested)).toMatchObject({
      apiRetry: null,
      openTurn: { activity: 'usingTools' },
    });
  });

  test('a background call outlives its turn, and late subagent output nests under it', () => {
    const state = after(
      calling,
      sample('toolCallProgress'),
      sample('backgroundTasks'),
      sample('sessionEnd'),
      ...sampleTurns(1, 'later'),
      sample('messageStarted', { id: 'nested', parentToolUseID: 'call' }),
      sample('textDelta', { messageID: 'nested' }),
    );
    expect(describeChat(state).slice(0, 3)).toEqual([
      'Bash: inProgress',
      '  assistant: word ',
      '-- completed',
    ]);
    expect(call(state).progress).toBe('Halfway');
    expect(state).toMatchObject({ status: { type: 'idle' }, backgroundTasks: [{ id: 'task' }] });
  });
});

describe('the end of a turn', () => {
  test('sessionEnd stores the result and settles what was left open', () => {
    const state = after(calling, sample('sessionEnd'));
    expect(state).toMatchObject({ sessionResult: SAMPLE_RESULT, status: { type: 'idle' } });
    expect(describeChat(state)).toEqual(['Bash: stopped', '-- completed']);
  });

  test('a failed turn is an error until the next begins; a stopped one is not', () => {
    expect(after(replying, failedEnd).status).toEqual({ type: 'error', error });
    expect(after(replying, failedEnd, sample('turnStarted', { turnID: 'next' })).status.type).toBe(
      'streaming',
    );
    expect(
      after(replying, sample('sessionEnd', { result: { ...SAMPLE_RESULT, outcome: 'stopped' } })).status.type,
    ).toBe('idle');
  });

  test('a steering message leaves the queue when it is read, and waits there if a Stop drops it', () => {
    const { message } = sample('messageQueued');
    const steering = after(replying, sample('messageQueued', { message: { ...message, isSteering: true } }));
    expect(after(steering, sample('userMessage')).queue).toEqual([]);
    expect(after(steering, sample('promptUnread'))).toMatchObject({ queue: [message], isQueuePaused: true });
  });

  test('the queue grows, shrinks, and pauses after a failure', () => {
    const queued = after(replying, sample('messageQueued'));
    expect(after(queued, sample('sessionEnd'))).toMatchObject({
      queue: [{ id: 'queued' }],
      isQueuePaused: false,
    });
    expect(after(queued, failedEnd).isQueuePaused).toBe(true);
    expect(after(queued, sample('queuePaused')).isQueuePaused).toBe(true);
    expect(after(queued, failedEnd, sample('messageDequeued'))).toMatchObject({
      queue: [],
      isQueuePaused: false,
    });
  });
});

describe('limits and context', () => {
  test('apiRetry is an error from the third attempt, until output resumes', () => {
    expect(after(replying, retry(2))).toMatchObject({
      apiRetry: { attempt: 2 },
      status: { type: 'streaming' },
    });
    expect(after(replying, retry(3)).status.type).toBe('error');
    expect(after(replying, retry(3), sample('textDelta'))).toMatchObject({
      apiRetry: null,
      status: { type: 'streaming' },
    });
  });

  test('rateLimitStatus is an error only when rejected', () => {
    const { info } = sample('rateLimitStatus');
    expect(stateAfter([sample('rateLimitStatus')])).toMatchObject({
      rateLimit: info,
      status: { type: 'idle' },
    });
    expect(
      stateAfter([sample('rateLimitStatus', { info: { ...info, status: 'rejected' } })]).status.type,
    ).toBe('error');
  });

  test('compaction shows as activity, adds a divider and lowers the context', () => {
    const compacting = after(replying, sample('contextUsage'), sample('activity'));
    expect(compacting).toMatchObject({ contextTokens: 4000, openTurn: { activity: 'compacting' } });
    const state = after(compacting, sample('compactBoundary'));
    expect(state).toMatchObject({ contextTokens: 900, compactBoundaries: [{ trigger: 'auto' }] });
    expect(describeChat(state)).toEqual(['compacted: auto']);
  });

  test('plan replaces the plan', () => {
    expect(stateAfter([sample('plan'), sample('plan')]).plan).toEqual(sample('plan').entries);
  });

  test('planEntryChanged adds, changes and deletes one entry', () => {
    const change = (fields) => sample('planEntryChanged', fields);
    const state = stateAfter([sample('plan'), change({}), change({ id: '2', text: 'Ship', status: null })]);
    expect(state.plan.map(({ text, status }) => `${text} ${status}`)).toEqual([
      'Test completed',
      'Ship pending',
    ]);
    expect(after(state, change({ status: 'deleted' })).plan).toHaveLength(1);
  });

  test('sessionLost forgets the session to resume', () => {
    expect(stateAfter([sample('sessionInit'), sample('sessionLost')]).sessionInit).toBeNull();
  });

  test('unknownEvent is counted, and kept in a bounded buffer', () => {
    const state = stateAfter(
      Array.from({ length: 250 }, (_, index) => sample('unknownEvent', { raw: String(index) })),
    );
    expect(state.unknownEventCount).toBe(250);
    expect([state.inspectorBuffer.length, state.inspectorBuffer.at(-1).raw]).toEqual([200, '249']);
  });
});

describe('the cost alert', () => {
  const costing = (totalCostUSD, turnCostUSD) =>
    sample('sessionEnd', { result: { ...SAMPLE_RESULT, totalCostUSD, turnCostUSD } });
  const subscribed = sample('configuration', { configuration: { billing: 'subscription' } });

  test.each([
    ['not at the default of $1', null, [costing(1, 1)], false],
    ['above the default', null, [costing(1.01, null)], true],
    ['not below the threshold in Settings', 5, [costing(4, 4)], false],
    ['on the sum across a reset of the total', null, [costing(0.6, 0.6), costing(0.6, 0.6)], true],
    ['not on a subscription', null, [subscribed, costing(9, 9)], false],
    ['on a subscription with a threshold', 2, [subscribed, costing(9, 9)], true],
  ])('shows %s', (_, costAlertThresholdUSD, events, isShown) => {
    const store = new TestStore(emptyChat(), { costAlertThresholdUSD });
    for (const event of events) store.send({ type: '_streamEvent', event });
    expect(store.state.costAlertShown).toBe(isShown);
  });
});

test('an event for a turn that is not loaded changes only the head', () => {
  const before = stateAfter(sampleTurns(1));
  const state = after(
    before,
    sample('messageStarted'),
    sample('toolCallStarted'),
    sample('approvalRequested'),
  );
  expect([state.transcript, state.toolCalls, state.turns]).toEqual([
    before.transcript,
    before.toolCalls,
    before.turns,
  ]);
  expect(state.pendingApproval).toEqual(SAMPLE_REQUEST);
});
