import { describe, expect, test } from 'vitest';
import { EVENT_TYPES, sample, stateAfter } from '../testing/index.ts';
import * as model from './index.ts';

const roundTrip = (schema, value) => schema.parse(JSON.parse(JSON.stringify(value)));
const error = { kind: 'crashed', message: 'Gone', detail: 'stderr' };
const image = { data: 'AAEC', mimeType: 'image/png' };
const { result } = sample('sessionEnd');

const VARIANTS = {
  AgentStreamEvent: EVENT_TYPES.map((type) => sample(type)),
  AgentChatStatus: [
    ...['idle', 'streaming', 'thinking', 'awaitingApproval', 'terminated'].map((type) => ({ type })),
    { type: 'error', error },
  ],
  AgentInput: [
    { type: 'text', text: '世界 🙂 \u2028 \u0000' },
    { type: 'attachment', name: 'a.png', ...image },
  ],
  ApprovalDecision: [
    { type: 'allow' },
    { type: 'allowAlways' },
    { type: 'deny', reason: 'No' },
    { type: 'answer', answers: { 'Which?': 'This' } },
  ],
  ContentSegment: [
    { type: 'text', index: 0, text: 'Hi' },
    { type: 'thinking', index: 1, thinking: { text: 'Hmm', startedAt: 1, durationMs: null } },
    { type: 'toolCall', index: 2, toolCallID: 'call' },
    { type: 'citation', index: 3, citation: sample('citation').citation },
    { type: 'attachment', index: 4, name: 'a.png', ...image },
  ],
  FileChange: [
    { type: 'write', content: 'x' },
    { type: 'patch', hunks: [{ oldStart: 1, newStart: 1, lines: ['-a'] }], deletes: true },
    { type: 'replace', replacements: [{ oldText: 'a', newText: 'b', everywhere: true }] },
  ],
  ToolCallStatus: [
    { type: 'pending' },
    { type: 'inProgress', startedAt: 1 },
    {
      type: 'completed',
      at: 2,
      duration: 1,
      output: {
        text: 'x',
        firstLine: 3,
        images: [image],
        hunks: [{ oldStart: 1, newStart: null, lines: ['+x'] }],
        overflow: { type: 'stored' },
      },
    },
    {
      type: 'failed',
      at: 2,
      duration: 1,
      reason: { kind: 'error', exitCode: 1, output: { text: '', overflow: { type: 'file', path: '/out' } } },
    },
  ],
  ToolDetail: [
    { type: 'read', path: '/a' },
    { type: 'edit', path: '/a', change: { type: 'write', content: '' } },
    { type: 'command', command: 'ls', leavesSandbox: false },
    { type: 'search', scope: 'web', query: 'x', path: null },
    { type: 'fetch', url: 'https://example.com', prompt: 'Summarise' },
    { type: 'skill', name: 'tidy', argument: 'src' },
    { type: 'mcp', server: 'charts', tool: 'draw' },
    { type: 'subagent', description: 'Look', prompt: 'Look around' },
    {
      type: 'questions',
      questions: [{ text: 'Which?', allowsMany: true, options: [{ label: 'A', description: '' }] }],
    },
    { type: 'proposal', markdown: '# Plan' },
    { type: 'plan' },
    { type: 'generic' },
  ],
  TurnEntry: [
    { type: 'message', messageID: 'reply' },
    { type: 'compaction', boundary: sample('compactBoundary').boundary },
    { type: 'notice', notice: sample('notice').notice },
    { type: 'end', at: 1, result: { ...result, outcome: 'failed', error } },
  ],
};

describe.each(Object.entries(VARIANTS))('%s', (name, values) => {
  const schema = Reflect.get(model, name);

  test.each(values)('$type survives JSON', (value) => {
    expect(roundTrip(schema, value)).toEqual(value);
  });

  test('has a sample of every variant', () => {
    const variants = schema.unwrap().options.map(({ shape }) => shape.type.value);
    expect(new Set(values.map(({ type }) => type))).toEqual(new Set(variants));
  });
});

test('messages, tool calls and the head survive JSON as the reducer makes them', () => {
  const types = [
    'turnStarted',
    'sessionInit',
    'userMessage',
    'messageStarted',
    'toolCallStarted',
    'toolCallInputReady',
    'approvalRequested',
    'messageCompleted',
  ];
  const state = stateAfter(types.map((type) => sample(type)));

  expect([...state.transcript].map((message) => roundTrip(model.AgentMessage, message))).toEqual([
    ...state.transcript,
  ]);
  expect(roundTrip(model.ToolCall, state.toolCalls.at(0))).toEqual(state.toolCalls.at(0));
  expect(state).toMatchObject(roundTrip(model.ChatHead, state));
});
