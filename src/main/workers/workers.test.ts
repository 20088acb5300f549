import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { onDemandWorker } from './on-demand-worker.ts';
import { restartingWorker } from './restarting-worker.ts';

const folder = mkdtempSync(join(tmpdir(), 'parley-workers-'));
const path = join(folder, 'worker.cjs');
const located = (name) => JSON.stringify(createRequire(import.meta.url).resolve(name));
writeFileSync(
  path,
  `const { parentPort, workerData: counts } = require('node:worker_threads');
  const service = { count: () => ++counts[0], die: (times) => (counts[1]++ < times ? process.exit(7) : 'alive') };
  require(${located('comlink')}).expose(service, require(${located('comlink/dist/umd/node-adapter.js')})(parentPort));`,
);
afterAll(() => rmSync(folder, { recursive: true }));

const counts = () => new Int32Array(new SharedArrayBuffer(8));
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map(({ value, reason }) => value ?? reason.message);
const DEATH = 'One of Parley’s threads stopped (exit code 7).';

test.each([
  ['once', 1, 'alive'],
  ['on every try', Infinity, DEATH],
])(
  'when a thread dies %s, the other calls are carried out once each, in order',
  async (_, times, outcome) => {
    const service = restartingWorker(path, counts(), (error) => error);
    const calls = [service.count(), service.die(times), service.count(), service.count()];
    expect(await outcomes(calls)).toEqual([1, outcome, 2, 3]);
  },
);

test('a thread that cannot start fails each call with the cause', async () => {
  const service = restartingWorker(join(folder, 'missing.cjs'), null, (error) => error);
  for (const outcome of await outcomes([service.count(), service.count()]))
    expect(outcome).toContain('missing.cjs');
});

test('an on-demand thread that exits fails its work, and is started again for the next', async () => {
  const use = onDemandWorker(path, counts(), 0);
  await expect(use((service) => service.die(1))).rejects.toThrow(DEATH);
  expect(await use((service) => service.count())).toBe(1);
});
