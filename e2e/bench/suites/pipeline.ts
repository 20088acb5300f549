// What the package costs with no window.
import { readFileSync } from 'node:fs';
import {
  AgentChatFeature,
  AgentChatRunner,
  type AgentChatState,
  type TerminalSession,
} from '@parley/agent-chat';
import { AGENTS, createDialogueSessionFactory } from '@parley/agent-chat/agents';
import { emptyChat, sample, sampleTurns, stateAfter } from '@parley/agent-chat/testing';
import { RowBuilder } from '../../../src/renderer/transcript/row-builder.ts';
import { FIXTURES_FOLDER } from '../../support/fixtures.ts';
import type { Report } from '../support/report.ts';
import { STREAM_PACE, Writer } from '../support/workloads.ts';

const SETTINGS = { costAlertThresholdUSD: null };
const PTY_CHUNK_BYTES = 4096;
/** These take milliseconds, so they can afford more rounds. */
const MORE_ROUNDS = 5;

/** `turns` replies of workload A, on lines of the shape that the real CLI printed. */
function outputOf(turns: number, writer: Writer): string[] {
  const recorded = readFileSync(`${FIXTURES_FOLDER}/text.jsonl`, 'utf8').trimEnd().split('\n');
  const turn = recorded.slice(recorded.findLastIndex((line) => line.includes('"subtype":"init"')));
  const firstDelta = turn.findIndex((line) => line.includes('text_delta'));
  const replaceText = (line: string, text: string): string =>
    line.replace(/"(text|result)":"[^"]+"/, (_, key: string) => `"${key}":${JSON.stringify(text)}`);
  return writer
    .times(turns, () => {
      const text = writer.mixed();
      const deltas = text.match(new RegExp(`[^]{1,${STREAM_PACE.characters}}`, 'g')) ?? [];
      return turn.flatMap((line, index) => {
        if (!line.includes('text_delta')) return replaceText(line, text);
        return index === firstDelta ? deltas.map((delta) => replaceText(line, delta)) : [];
      });
    })
    .flat()
    .map((line) => line.replace(/"uuid":"[^"]+"/, () => `"uuid":"${crypto.randomUUID()}"`));
}

async function bytesToState(bytes: Uint8Array, turns: number): Promise<number> {
  const terminal: TerminalSession = {
    rawStdout: (async function* () {
      for (let at = 0; at < bytes.length; at += PTY_CHUNK_BYTES)
        yield bytes.subarray(at, at + PTY_CHUNK_BYTES);
    })(),
    exit: Promise.resolve({ exitCode: 0, signal: null, stderrTail: '' }),
    start: async () => {},
    write() {},
    terminate: async () => {},
  };
  const ended = Promise.withResolvers<void>();
  let state: AgentChatState = { ...emptyChat(), agentKind: AGENTS[0].profile.kind };
  const runner = new AgentChatRunner({
    store: { getState: () => state, setState: (next) => (state = next).isTerminated && ended.resolve() },
    dialogueSessionFactory: createDialogueSessionFactory({
      now: Date.now,
      newID: () => crypto.randomUUID(),
      sleep: async () => {},
    }),
    terminal,
    settings: () => SETTINGS,
  });
  const start = performance.now();
  runner.dispatch({ type: 'onAppear' });
  await ended.promise;
  if (state.turns.size !== turns || state.unknownEventCount > 0)
    throw new Error('The lines were not understood.');
  return performance.now() - start;
}

function time(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function deltaTimer(messages: number): (withRows?: boolean) => number {
  const start = stateAfter([...sampleTurns(messages / 2), sample('turnStarted'), sample('messageStarted')]);
  const builder = new RowBuilder();
  const action = { type: '_streamEvent', event: sample('textDelta') } as const;
  return (withRows = false) => {
    let state = start;
    builder.update(state);
    const count = withRows ? 200 : 20_000;
    const milliseconds = time(() => {
      for (let done = 0; done < count; done++) {
        ({ state } = AgentChatFeature.reduce(state, action, SETTINGS));
        if (withRows) builder.update(state);
      }
    });
    return (milliseconds * 1000) / count;
  };
}

export async function pipeline(report: Report): Promise<void> {
  const writer = new Writer(report.seed);
  const [few, many] = [outputOf(4, writer), outputOf(40, writer)];
  const [fewBytes, manyBytes] = [Buffer.from(`${few.join('\n')}\n`), Buffer.from(`${many.join('\n')}\n`)];
  // Split from one string, as lines that were read would be, and not left as the ropes that building them made.
  const lines = manyBytes.toString().trimEnd().split('\n');
  const bytes = await report.medians(
    async () => ({
      parse: time(() => lines.forEach((line) => JSON.parse(line))),
      few: await bytesToState(fewBytes, 4),
      many: await bytesToState(manyBytes, 40),
    }),
    report.rounds * MORE_ROUNDS,
  );
  report.ratio(
    `Bytes to reducer state, ${Math.round(manyBytes.length / 1e6)} MB`,
    bytes.many,
    'ms',
    ['JSON.parse', bytes.parse],
    3,
  );
  report.ratio('The same, against a tenth of it', bytes.many, 'ms', ['a tenth', bytes.few], 12);

  const [short, long] = [deltaTimer(100), deltaTimer(100_000)];
  const delta = await report.medians(
    () => ({ short: short(), long: long(), shortRows: short(true), longRows: long(true) }),
    report.rounds * MORE_ROUNDS,
  );
  report.ratio('A delta after 100,000 messages: reducer', delta.long, 'µs', ['after 100', delta.short], 2);
  report.ratio(
    'A delta after 100,000 messages: with Markdown and rows',
    delta.longRows,
    'µs',
    ['after 100', delta.shortRows],
    2,
  );
}
