import { emptyChat, sample, sampleTurns, stateAfter, TestStore } from '@parley/agent-chat/testing';
import { expect, test } from 'vitest';
import { fixtureEvents } from '../../../e2e/support/fixtures.ts';
import { RowBuilder } from './row-builder.ts';

const plain = (rows) =>
  rows.toArray().map(({ piece, ...row }) => ({ ...row, text: piece?.leaves?.[0].text ?? piece?.lines }));
const replying = () => stateAfter([...sampleTurns(500), sample('turnStarted'), sample('messageStarted')]);

test.each(fixtureEvents())(
  'rows kept up to date through %s equal rows built afresh, after every event',
  (_, events) => {
    const builder = new RowBuilder();
    let state = emptyChat();
    for (const event of events) {
      state = stateAfter([event], state);
      expect(plain(builder.update(state))).toEqual(plain(new RowBuilder().update(state)));
    }
  },
);

test('a thinking delta changes no row', () => {
  const builder = new RowBuilder();
  const state = stateAfter([sample('thinkingStarted')], replying());
  const rows = builder.update(state);
  expect(builder.update(stateAfter([sample('thinkingDelta')], state))).toBe(rows);
});

test('a text delta changes one row, and looks at one message', () => {
  const builder = new RowBuilder();
  const before = stateAfter([sample('textDelta', { text: 'One.\n\nTwo.\n\nThr' })], replying());
  const rows = builder.update(before);

  const state = stateAfter([sample('textDelta', { text: 'ee' })], before);
  const looked = [];
  const transcript = { get: (id) => (looked.push(id), state.transcript.get(id)) };
  const changed = builder.update({ ...state, transcript }).filter((row, index) => row !== rows.get(index));
  expect(plain(changed).map(({ text }) => text)).toEqual(['Three']);
  expect(looked).toEqual(['reply']);
});

test('earlier turns add their rows ahead of the rest, which stay as they were', () => {
  const builder = new RowBuilder();
  const before = stateAfter([sample('textDelta', { text: 'One.\n\nTwo' })], replying());
  const rows = builder.update(before);
  const paged = new TestStore(before).send({
    type: '_turnsLoaded',
    side: 'earlier',
    events: sampleTurns(3, 'first'),
    hasMore: false,
  });
  expect(builder.update(paged).get(9)).toBe(rows.get(0));
  const grown = stateAfter([sample('textDelta', { text: '.\n\nThree' })], paged);
  expect(plain(builder.update(grown))).toEqual(plain(new RowBuilder().update(grown)));
});

test('neighbouring reads fold into one row, and a command ends the run', () => {
  const calls = ['read', 'search', 'execute', 'read'].map((kind, index) =>
    sample('toolCallStarted', { id: `call-${index}`, kind, index }),
  );
  const rows = new RowBuilder().update(
    stateAfter([sample('turnStarted'), sample('messageStarted'), ...calls]),
  );
  expect(rows.map(({ ids }) => ids.length).toArray()).toEqual([2, 1, 1]);
});
