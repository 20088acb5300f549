import { spawnSync } from 'node:child_process';
import { globSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Corpus } from '../support/corpus.ts';
import { responseTime, worstFrame } from '../support/probes.ts';
import { percentile, type Report } from '../support/report.ts';
import { inSession, type Session } from '../support/session.ts';
import { Writer } from '../support/workloads.ts';

const [FILES, BYTES, LARGE_BYTES] = [2000, 1e9, 1e8];
const QUERIES_A_KIND = 20;

const sizeOf = (pattern: string): number =>
  globSync(pattern).reduce((sum, path) => sum + statSync(path).size, 0);

/** Resolves to the time from the page's start until the sidebar holds `title`. */
const whenListed = (page: Page, title: string): Promise<number> =>
  page
    .waitForFunction(
      (text) => document.querySelector('nav')?.textContent.includes(text) && performance.now(),
      title,
      { timeout: 60_000 },
    )
    .then(async (time) => Number(await time.jsonValue()));

/** Resolves to when the sidebar's progress was last seen, once it has stayed away. */
async function whenIndexed(page: Page): Promise<number> {
  let lastSeen = performance.now();
  while (performance.now() - lastSeen < 2000) {
    await sleep(250);
    if (await page.evaluate(() => document.querySelector('nav progress') !== null))
      lastSeen = performance.now();
  }
  return lastSeen;
}

/** From the key that completes a query until the frame that shows 50 hits, or all that there are. */
async function searchTime(page: Page, query: string): Promise<number> {
  const field = page.getByRole('combobox', { name: 'Search all chats' });
  await field.fill('');
  await page.getByText('Prompts, replies').waitFor();
  await sleep(100);
  return responseTime(page, () => page.keyboard.insertText(query), 'dialog output', 'result');
}

async function manyFiles(
  report: Report,
  corpus: Corpus,
  writer: Writer,
  { parley, scratch }: Session,
): Promise<void> {
  let total = 0;
  for (let index = 0; index < FILES; index++) {
    // Most are short, and a few are twenty times the mean.
    const share = index % 100 === 50 ? 20 : writer.between(1, 160) / 100;
    const bytes = Math.min(share * ((BYTES - total) / (FILES - index)), BYTES - total);
    total += corpus.save(
      scratch.claudeFolder,
      `/projects/p${index % 40}`,
      `Chat ${index}.`,
      bytes,
      Date.now() - (FILES - index) * 3_600_000,
    );
  }

  await parley.launch();
  const start = performance.now();
  const listed = await whenListed(parley.page, `Chat ${FILES - 10}.`);
  let end = NaN;
  const frame = await worstFrame(parley.page, async () => (end = await whenIndexed(parley.page)));
  const name = `${FILES.toLocaleString('en')} transcripts, ${(total / 1e9).toFixed(2)} GB`;
  report.limit(`${name}: the newest ten listed`, listed, 'ms', 1000);
  report.limit('The same: worst frame until all are indexed', frame, 'ms', 100);
  report.figure('The same: all imported and indexed', (end - start) / 1000, 's');
  await parley.end();
  report.ratio(
    'The same: journal and index',
    sizeOf(join(scratch.data, '*.db*')) / 1e6,
    'MB',
    ['the files', total / 1e6],
    1,
  );

  corpus.save(scratch.claudeFolder, '/projects/p0', 'Written meanwhile', 1e5, Date.now());
  await parley.launch();
  report.limit(
    'The same: a second start lists the one new file',
    await whenListed(parley.page, 'Written meanwhile'),
    'ms',
    1000,
  );
  await whenIndexed(parley.page);

  await parley.page.keyboard.press('ControlOrMeta+Shift+F');
  // The time that it takes to begin typing. No query is run beforehand, and each is timed once.
  await sleep(500);
  const kinds = Object.entries(corpus.queries(QUERIES_A_KIND));
  const timed: { kind: string; query: string; time: number }[] = [];
  for (let round = 0; round < QUERIES_A_KIND; round++)
    for (const [kind, { [round]: query = '' }] of kinds)
      timed.push({ kind, query, time: await searchTime(parley.page, query) });
  const times = timed.map(({ time }) => time);
  report.figure('Search: the first query', times[0] ?? NaN, 'ms');
  for (const [kind, own] of Map.groupBy(timed, (each) => each.kind))
    report.figure(
      `Search for ${kind}: median`,
      percentile(
        own.map(({ time }) => time),
        0.5,
      ),
      'ms',
    );
  const greps = timed.slice(0, 10).map(({ query }) => {
    const before = performance.now();
    // Into a pipe, since grep stops at the first match when its output is discarded.
    spawnSync('/bin/sh', ['-c', 'grep -rF -e "$0" "$1" | wc -c', query, scratch.claudeFolder]);
    return performance.now() - before;
  });
  report.limit('Search: the first 50 hits, p95', percentile(times, 0.95), 'ms', 50);
  report.ratio(
    'Search: the first 50 hits, p95',
    percentile(times, 0.95),
    'ms',
    ['grep -rF', percentile(greps, 0.5)],
    0.1,
  );
}

/** How far main's memory rises while one file is imported and indexed. */
async function memoryFor(bytes: number, corpus: Corpus, { parley, scratch }: Session): Promise<number> {
  await parley.end();
  for (const folder of [scratch.claudeFolder, scratch.data]) rmSync(folder, { recursive: true, force: true });
  corpus.save(scratch.claudeFolder, scratch.project, 'A large one', bytes, 0);
  await parley.launch();
  const peak = await parley.app.evaluateHandle(() => {
    const seen = { first: process.memoryUsage.rss(), most: 0 };
    setInterval(() => (seen.most = Math.max(seen.most, process.memoryUsage.rss())), 20);
    return seen;
  });
  await parley.chats.getByRole('button', { name: 'A large one' }).click();
  await parley.page.evaluate(
    `parley.request('openPath', { path: ${JSON.stringify(globSync(join(scratch.claudeFolder, '**/*.jsonl'))[0])} })`,
  );
  for (let size = 0, quiet = 0; quiet < 4; await sleep(500)) {
    await parley.page.evaluate(`parley.request('prepareSearch', {})`);
    const now = sizeOf(join(scratch.data, 'search.db*'));
    [size, quiet] = [now, now === size ? quiet + 1 : 0];
  }
  return peak.evaluate(({ first, most }) => (most - first) / 1e6);
}

export function library(report: Report): Promise<void> {
  const writer = new Writer(report.seed);
  const corpus = new Corpus(writer);
  return inSession(async (session) => {
    await manyFiles(report, corpus, writer, session);
    const [larger, large] = [
      await memoryFor(LARGE_BYTES * 3, corpus, session),
      await memoryFor(LARGE_BYTES, corpus, session),
    ];
    report.ratio('A 300 MB transcript: rise in memory', larger, 'MB', ['100 MB', large], 1.5);

    const { page } = session.parley;
    const press = (key: string) => () => page.keyboard.press(key);
    await page.keyboard.press('ControlOrMeta+f');
    await sleep(1000);
    report.limit(
      'Find in 100 MB: the first answer',
      await responseTime(page, () => page.keyboard.insertText('retur'), 'search output', ' of '),
      'ms',
      100,
    );
    report.limit(
      'Find in 100 MB: the next match',
      await responseTime(page, press('Enter'), 'search output', '1 of '),
      'ms',
      100,
    );
    report.limit(
      'The outline of 100 MB',
      await responseTime(page, press('ControlOrMeta+Shift+O'), 'dialog output', 'prompts'),
      'ms',
      100,
    );
  });
}
