import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { CheckpointRig } from '../../support/checkpoint-rig.ts';
import { git, makeRepository } from '../../support/repository.ts';
import { aimAt, responseTime, worstFrame } from '../support/probes.ts';
import type { Report } from '../support/report.ts';
import { inSession, openWarm, type Session } from '../support/session.ts';
import { Writer } from '../support/workloads.ts';

const FILES = 50_000;
const SNAPSHOTS_A_ROUND = 5;

async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function snapshots(report: Report, writer: Writer, { scratch }: Session): Promise<void> {
  const pathOf = (file: number): string => `packages/p${file % 50}/src/d${file % 2000}/file${file}.ts`;
  for (let file = 0; file < FILES; file++) scratch.write(pathOf(file), writer.code(10));
  makeRepository(scratch, { commits: false });
  git(scratch, 'add -A && git -c gc.auto=0 commit -qm First && git gc -q');
  scratch.write('.gitignore', '.env\nnode_modules\n');
  for (const path of ['.env', 'node_modules/a/index.js']) scratch.write(path, '');
  const rig = new CheckpointRig(scratch);
  const stored = await rig.stores.open(scratch.project);
  const snapshot = (): Promise<number> => timeOf(() => stored.scan());
  const cold = await snapshot();
  await stored.store.packer.settled;

  const { status, unchanged, changed } = await report.medians(async () => {
    for (let edit = 0; edit < 5; edit++)
      appendFileSync(scratch.path(pathOf(writer.between(0, FILES - 1))), writer.sentence());
    // Git reads a file again for as long as its time is the index's.
    await sleep(1100);
    return {
      status: await timeOf(() => git(scratch, 'status --porcelain')),
      changed: await snapshot(),
      unchanged: await snapshot(),
    };
  }, report.rounds * SNAPSHOTS_A_ROUND);
  report.figure('A snapshot of 50,000 files: the first', cold, 'ms');
  report.ratio('The same: with nothing changed', unchanged, 'ms', ['git status', status], 2);
  report.ratio('The same: with five files changed', changed, 'ms', ['git status', status], 2);
  await rig.close();
}

async function growth(report: Report, { scratch }: Session): Promise<void> {
  const content = randomBytes(5 * 2 ** 20);
  scratch.write('model.bin', content);
  const rig = new CheckpointRig(scratch);
  const chat = await rig.newChat();
  for (let turn = 0; turn < 100; turn++) {
    randomBytes(4096).copy(content, turn * 50_000);
    await chat.turn(() => chat.write('model.bin', content));
  }
  await rig.stores.use(scratch.project, ({ store }) => store.packer.settled);
  const kilobytes = Number.parseInt(await rig.shell('du -sk checkpoints', scratch.data));
  report.limit('The store after 100 turns that each change 4 KB of 5 MiB', kilobytes / 1000, 'MB', 30);
  await rig.close();
}

async function largeDiff(writer: Writer, session: Session) {
  const { parley, scratch } = session;

  scratch.write('src/large.ts', writer.code(10_000));
  makeRepository(scratch);
  scratch.write('src/large.ts', writer.code(10_000).replace(/^/gm, ' '));
  scratch.write('README.md', 'Changed\n');
  await openWarm(session);
  const { page } = parley;

  const pane = await responseTime(
    page,
    () => page.keyboard.press('ControlOrMeta+d'),
    'aside [data-change]',
    'Changed',
  );
  const open = await responseTime(
    page,
    await aimAt(page, parley.button(/large\.ts/)),
    'aside:has([data-change="-"] ~ button):not(:has([data-change="+"])) h3',
    'large.ts',
  );
  const split = await responseTime(
    page,
    await aimAt(page, parley.button('Show side by side')),
    'aside [data-change="+"]',
    '',
  );
  const frame = await worstFrame(page, () =>
    page.getByRole('group', { name: 'Diff' }).evaluate(async (diff) => {
      for (let step = 0; step < 300; step++) {
        diff.scrollTop += 100;
        await new Promise(requestAnimationFrame);
      }
    }),
  );
  return { pane, open, split, frame };
}

export async function changes(report: Report): Promise<void> {
  const writer = new Writer(report.seed);
  await inSession((session) => snapshots(report, writer, session));
  await inSession((session) => growth(report, session));
  const { pane, open, split, frame } = await report.medians(() =>
    inSession((session) => largeDiff(writer, session)),
  );
  report.figure('The Changes pane: open it, until its first diff shows', pane, 'ms');
  report.limit('A 20,000-line diff: open it', open, 'ms', 100);
  report.limit('A 20,000-line diff: side by side', split, 'ms', 100);
  report.limit('A 20,000-line diff: worst frame while scrolling', frame, 'ms', 100);
}
