import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AgentStreamEvent } from '../../model/index.ts';
import { replayContent } from '../../reducer/content.ts';
import { appendMerged } from '../../reducer/merge-deltas.ts';
import { describeChat, replayClaude, stateAfter, utf8 } from '../../testing/index.ts';

const folder = new URL('fixtures/', import.meta.url);
const load = (name) => ({
  stdout: readFileSync(new URL(`${name}.jsonl`, folder), 'utf8'),
  stdin: readFileSync(new URL(`${name}.stdin.jsonl`, folder), 'utf8'),
});
const replay = (name) => stateAfter(replayClaude(load(name)));

const DONE = '-- completed';
const SUBAGENT = [
  'Agent: completed',
  '  thinking: Start with the file.',
  '  Read: completed',
  '  Bash: completed',
  '  assistant: It says hello.',
];
const EXPECTED = {
  text: [
    'user: First',
    'thinking: A greeting is wanted.',
    'assistant: Héllo 🙂 世界, **twice** twice.',
    DONE,
    'user: Second',
    'assistant: Same. Same. Same. ',
    DONE,
  ],
  tools: [
    'user: Go',
    'assistant: Two at once.',
    'Read: completed',
    'Read: completed',
    'Edit: completed',
    'Write: completed',
    'Bash: error',
    'Read: error',
    'assistant: Done.',
    DONE,
  ],
  denied: ['user: Go', 'Bash: denied', 'assistant: Understood.', DONE],
  'interrupt-text': [
    'user: Go',
    'assistant: So far',
    '-- stopped',
    'user: Again',
    'assistant: Still here.',
    DONE,
  ],
  'interrupt-thinking': ['user: Go', '-- stopped'],
  'interrupt-approval': ['user: Go', 'Bash: stopped', '-- stopped'],
  retry: ['user: Go', 'assistant: Recovered.', DONE],
  'broken-stream': ['user: Go', 'thinking: Kept.', 'assistant: Second attempt.', DONE],
  'max-tokens': ['user: Go', 'assistant: Cut off.', DONE],
  'api-error': ['user: Go', '-- failed (billing)'],
  'signed-out': ['user: Go', '-- failed (signedOut)'],
  subagent: ['user: Go', ...SUBAGENT, 'assistant: It reported.', DONE],
  'subagent-background': [
    'user: Go',
    ...SUBAGENT,
    'assistant: Launched.',
    DONE,
    'assistant: It reported.',
    DONE,
  ],
  'command-background': [
    'user: Go',
    'Bash: completed',
    'assistant: Launched.',
    DONE,
    'assistant: It finished.',
    DONE,
  ],
  'compact-and-clear': [
    'user: First',
    'assistant: One.',
    DONE,
    'user: /compact',
    'compacted: manual',
    DONE,
    'user: /clear',
    'notice: Context cleared. The agent no longer knows the messages above.',
    DONE,
    'user: Anew',
    'assistant: Two.',
    DONE,
  ],
  'task-list': ['user: Go', 'TaskCreate: completed', 'TaskUpdate: completed', 'assistant: Planned.', DONE],
};

test('every fixture has an expected transcript', () => {
  expect(new Set(readdirSync(folder).map((file) => file.split('.')[0]))).toEqual(
    new Set(Object.keys(EXPECTED)),
  );
});

describe.each(Object.entries(EXPECTED))('%s', (name, expected) => {
  const recording = load(name);
  const events = replayClaude(recording);
  const lines = recording.stdout.trimEnd().split('\n');
  const options = { seed: 20_270_102, numRuns: 25 };
  const insertions = (value) =>
    fc.array(fc.tuple(fc.nat(lines.length - 1), value), { minLength: 1, maxLength: 20 });
  const replayWith = (added) =>
    replayClaude({
      ...recording,
      stdout: lines
        .flatMap((line, index) => [line, ...added.filter(([at]) => at === index).map(([, text]) => text)])
        .join('\n'),
    });

  test('gives the right transcript, with nothing unknown or left pending', () => {
    const state = stateAfter(events.map((event) => AgentStreamEvent.parse(event)));
    expect(describeChat(state)).toEqual(expected);
    expect(state).toMatchObject({
      unknownEventCount: 0,
      openTurn: null,
      approvals: [],
      backgroundTasks: [],
      apiRetry: null,
    });
  });

  test('each turn replays alone, merged deltas or not', () => {
    const merged = [];
    for (const event of events) appendMerged(merged, event);
    const turns = Map.groupBy(merged, ({ turnID }) => turnID).values();
    expect([...turns].flatMap((own) => describeChat(replayContent(own)))).toEqual(expected);
  });

  test('chunking changes nothing', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1 }), (sizes) => {
        const cut = (text) => {
          const bytes = utf8(text);
          const chunks = [];
          for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
            chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
          return chunks;
        };
        expect(replayClaude(recording, cut)).toEqual(events);
      }),
      options,
    );
  });

  test('replayed lines change nothing', () => {
    fc.assert(
      fc.property(insertions(fc.nat()), (repeats) => {
        expect(replayWith(repeats.map(([at, earlier]) => [at, lines[earlier % (at + 1)]]))).toEqual(events);
      }),
      options,
    );
  });

  test('junk only adds unknown events', () => {
    const junk = fc.oneof(
      fc.string({ unit: 'binary' }).map((text) => `#${text.replaceAll('\n', '')}`),
      fc.json(),
      fc.constantFrom(...lines).map((line) => line.slice(0, line.length / 2)),
      fc
        .constantFrom('assistant', 'user', 'result', 'system', 'stream_event', 'control_request', 'toString')
        .map((type) => JSON.stringify({ type, message: 1 })),
    );
    fc.assert(
      fc.property(insertions(junk), (added) => {
        const result = replayWith(added);
        expect(result.filter(({ type }) => type !== 'unknownEvent')).toEqual(events);
        expect(result).toHaveLength(events.length + added.length);
      }),
      options,
    );
  });
});

test('tool results carry file content, diffs and exit codes', () => {
  const [read, , edit, write, command] = [...replay('tools').toolCalls].map(({ status }) => status);
  expect(read.output).toMatchObject({ firstLine: 1, text: expect.stringContaining('export function greet') });
  expect(edit.output.hunks[0].lines).toContain('+  return "Hi " + name;');
  expect(write.output.hunks[0].lines).toEqual(['+one', '+two']);
  expect(command.reason).toEqual({ kind: 'error', exitCode: 3, output: { text: 'partial' } });
});

test('cost is counted once, and across /clear, which also starts a new agent session', () => {
  expect(replay('text').costUSD).toBeCloseTo(replay('text').sessionResult.totalCostUSD);
  const cleared = replay('compact-and-clear');
  expect(cleared.costUSD).toBeCloseTo(3 * cleared.sessionResult.totalCostUSD);
  expect(cleared.turns.at(-1).agentSessionID).not.toBe(cleared.turns.at(0).agentSessionID);
});

test('a turn that the CLI begins is marked as its own, and task tools make the plan', () => {
  expect([...replay('command-background').turns].map(({ origin }) => origin)).toEqual(['user', 'agent']);
  expect(replay('task-list').plan).toEqual([{ id: '1', text: 'Write tests', status: 'inProgress' }]);
});
