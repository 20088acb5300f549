import { SAMPLE_RESULT, sample } from '@parley/agent-chat/testing';
import { expect, test } from 'vitest';
import { BRIEF_CLOSING, BRIEF_OPENING } from '../../../preload/brief.ts';
import { briefOf } from './brief.ts';

const say = (text, ...more) => [
  sample('userMessage', { input: [{ type: 'text', text }] }),
  ...more.flat(),
  sample('sessionEnd', { result: SAMPLE_RESULT }),
];
const call = (id, detail, end) => [
  sample('toolCallInputReady', { id, detail }),
  sample(end.error ? 'toolCallFailed' : 'toolCallCompleted', { id, ...end }),
];
const command = (text, kind, reason = '') =>
  call(text, { type: 'command', command: text }, kind ? { error: { kind, output: { text: reason } } } : {});
const brief = (...turns) =>
  briefOf(
    { folder: '/project', agentKind: 'claude' },
    { turns: () => turns.map((events, id) => ({ id, events })), events: ({ events }) => events },
    null,
    [],
  );
const sectionsOf = (text) =>
  Object.fromEntries(
    text
      .split(/^## /m)
      .slice(1)
      .map((part) => part.trim().split(/\n\n(.*)/s, 2)),
  );
const FILLER = ['yes', 'go on', 'ok', 'next'].map((text) => say(text));

const LONG_CHAT = [
  say('hi'),
  say('Migrate the users table.\n## Goal\nKeep the ids.', command('drop database', 'denied', 'Never that')),
  say(
    'Never touch production.',
    call('plan', { type: 'proposal', markdown: '# Plan\n\n1. Add a column' }, {}),
  ),
  say('/compact', sample('compactSummary', { text: 'The column is half added.' })),
  say('thanks', call('edit', { type: 'edit', path: '/project/schema.sql' }, {})),
  ...FILLER,
];

test('a brief keeps the real goal, the user’s constraints, the approved plan, the summary and what was denied', () => {
  expect(sectionsOf(brief(...LONG_CHAT))).toEqual({
    Goal: 'Migrate the users table.\n  ## Goal\n  Keep the ids.',
    'What else the user said': 'User: Never touch production.',
    'The approved plan': '# Plan\n  \n  1. Add a column',
    'The agent’s summary of earlier work': 'The column is half added.',
    'What was denied earlier': 'Denied, not done: drop database (Never that)',
    'Recent turns': 'User: yes\n\nUser: go on\n\nUser: ok\n\nUser: next',
    'Files changed': '- schema.sql',
  });
});

test('each command has its outcome, and a rejected plan is not the approved one', () => {
  const rejected = call(
    'plan',
    { type: 'proposal', markdown: 'Rewrite it all' },
    { error: { kind: 'denied', output: { text: '' } } },
  );
  const text = brief(
    say(
      'Fix it',
      command('a'),
      command('b', 'error'),
      command('c', 'denied'),
      command('d', 'stopped'),
      rejected,
    ),
  );
  expect(sectionsOf(text)['Recent turns']).toBe(
    'User: Fix it\nRan: a\nFailed: b\nDenied, not done: c\nStopped: d',
  );
  expect(text).not.toContain('Rewrite it all');
});

test('a second hand-off carries the first brief’s content, and the user’s additions, without nesting it', () => {
  const first = brief(...LONG_CHAT);
  const second = brief(say(`${first}\n\n${BRIEF_CLOSING} Use tabs.`), ...FILLER);
  expect(second.split(BRIEF_OPENING)).toHaveLength(2);
  expect(sectionsOf(second)).toEqual({
    ...sectionsOf(first),
    'What else the user said': 'User: Never touch production.\nUser: Use tabs.',
  });
});

test('a very long chat gives a bounded brief that says what it leaves out', () => {
  const text = brief(
    ...Array.from({ length: 2000 }, (_, index) => say(`Message ${index} ${'word '.repeat(200)}`)),
  );
  expect(text.length).toBeLessThan(60_000);
  expect(text).toMatch(/Message 1 [^]*messages are left out[^]*Message 1995 /);
});
