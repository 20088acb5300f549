import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { ELECTRON_PATH } from '../../../scripts/run-app.ts';
import { say } from '../../support/steps.ts';
import { baselineArguments, inBaseline } from '../support/baseline.ts';
import { allProcessesCPU, megabytesOf, type Subject } from '../support/probes.ts';
import type { Report } from '../support/report.ts';
import { inSession, openWarm } from '../support/session.ts';
import { storeCopies, withJournal } from '../support/stored-chats.ts';
import { Writer } from '../support/workloads.ts';

const IDLE_MS = 10_000;
const LAUNCHES_A_ROUND = 3;

/** From the spawn until the page marks its composer as focused. No debugger is attached until afterwards. */
async function launchTime(args: string[], env: Record<string, string>): Promise<number> {
  const start = performance.timeOrigin + performance.now();
  const app = spawn(ELECTRON_PATH, [...args, '--remote-debugging-port=0'], { env });
  let printed = '';
  app.stderr.on('data', (data) => (printed += String(data)));
  try {
    await sleep(2500);
    const browser = await chromium.connectOverCDP(/ws:\/\/127\.0\.0\.1\S+/.exec(printed)?.[0] ?? '');
    const page = browser.contexts()[0]?.pages()[0];
    return (
      ((await page?.evaluate(
        () => performance.timeOrigin + (performance.getEntriesByName('composer')[0]?.startTime ?? NaN),
      )) ?? NaN) - start
    );
  } finally {
    app.kill();
    await once(app, 'exit');
  }
}

async function idle(subject: Subject): Promise<{ megabytes: number; percent: number }> {
  await sleep(5000);
  const before = await allProcessesCPU(subject);
  await sleep(IDLE_MS);
  const percent = (((await allProcessesCPU(subject)) - before) / IDLE_MS) * 100;
  return { percent, megabytes: await megabytesOf(subject) };
}

export async function startup(report: Report): Promise<void> {
  await inSession(async (session) => {
    const { parley, model, scratch } = session;
    const writer = new Writer(report.seed);
    await openWarm(session);
    model.reply([say(`${writer.paragraph()}\n\n${writer.list()}\n\n${writer.paragraph()}\n\nThe end.`)]);
    await parley.converse('Go', 'The end.');
    await parley.end();
    withJournal(scratch, (store) => {
      const { events } = store.snapshot(store.overview().chats[0]?.id ?? '');
      for (let chat = 1; chat < 1000; chat++) storeCopies(store, scratch, writer.words(5), events, 3);
    });

    const bareArguments = await baselineArguments('plain', session);
    const launch = await report.medians(
      async () => ({
        own: await launchTime(parley.arguments, parley.env),
        bare: await launchTime(bareArguments, parley.env),
      }),
      report.rounds * LAUNCHES_A_ROUND,
    );
    report.ratio(
      'Launch until the composer takes a key, 1,000 chats',
      launch.own,
      'ms',
      ['bare window', launch.bare],
      1.3,
    );

    const rest = await report.medians(async () => {
      await parley.restart();
      const own = await idle(parley);
      await parley.end();
      return { ...own, bare: (await inBaseline('plain', idle)).megabytes };
    });
    report.ratio('Idle: memory', rest.megabytes, 'MB', ['bare window', rest.bare], 1.25);
    report.limit('Idle: CPU', rest.percent, '%', 0.5);
  });
}
