// What one text delta costs in a short chat and in a very long one.
import { AgentChatFeature, type AgentChatState } from '@parley/agent-chat';
import { sample, sampleTurns, stateAfter } from '@parley/agent-chat/testing';
import { RowBuilder } from '../../src/renderer/transcript/row-builder.ts';

const SIZES = [100, 100_000];
const ROUNDS = 15;
const SETTINGS = { costAlertThresholdUSD: null };
const DELTA = { type: '_streamEvent', event: sample('textDelta') } as const;

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

function microsecondsPerDelta(
  start: AgentChatState,
  count: number,
  afterEach?: (state: AgentChatState) => void,
): number {
  let state = start;
  afterEach?.(state);
  const began = performance.now();
  for (let done = 0; done < count; done++) {
    ({ state } = AgentChatFeature.reduce(state, DELTA, SETTINGS));
    afterEach?.(state);
  }
  return ((performance.now() - began) * 1000) / count;
}

const chats = SIZES.map((messages) => ({
  state: stateAfter([...sampleTurns(messages / 2), sample('turnStarted'), sample('messageStarted')]),
  builder: new RowBuilder(),
}));
const MEASURES = {
  Reducer: ({ state }: (typeof chats)[number]) => microsecondsPerDelta(state, 20_000),
  'Reducer, Markdown and rows': ({ state, builder }: (typeof chats)[number]) =>
    microsecondsPerDelta(state, 200, (next) => builder.update(next)),
};

for (const [name, measure] of Object.entries(MEASURES)) {
  const rounds = Array.from({ length: ROUNDS }, () => chats.map(measure));
  const [short = NaN, long = NaN] = SIZES.map((_, index) =>
    median(rounds.map((round) => round[index] ?? NaN)),
  );
  console.log(
    `${name}: ${short.toFixed(2)} µs a delta after 100 messages, ${long.toFixed(2)} µs after 100,000 (${(long / short).toFixed(2)}x)`,
  );
}
