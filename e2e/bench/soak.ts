// `npm run soak -- [minutes]`: eight chats work without a pause while the window moves among them. Fails unless memory stays flat.

import { setTimeout as sleep } from 'node:timers/promises';
import { makeRepository } from '../support/repository.ts';
import { callTool, run, say, think } from '../support/steps.ts';
import { megabytesOf } from './support/probes.ts';
import { percentile } from './support/report.ts';
import { inSession, openWarm } from './support/session.ts';
import { fenced, Writer } from './support/workloads.ts';

const CHATS = 8;
const VISIT_MS = 1500;
const SAMPLE_MS = 20_000;
/** The agent sends its whole context with each request, which would soon be all that the machine did. */
const TURNS_A_CONTEXT = 12;
const MAX_GROWTH = 1.1;
const PACE = { characters: 16, intervalMs: 40 };

const minutes = Number(process.argv[2] ?? 30);
const writer = new Writer(1);

const samples = await inSession(async (session) => {
  const { parley, model, scratch } = session;
  makeRepository(scratch);
  model.script = ({ step }) => {
    model.requests.length = 0;
    if (step > 0)
      return [
        say([writer.paragraph(), writer.table(5), fenced(writer.code(30)), writer.list()].join('\n\n'), PACE),
      ];
    scratch.write(`src/${writer.between(1, 50)}.ts`, writer.code(40));
    return [
      think(writer.paragraph(), PACE),
      callTool('Read', { file_path: scratch.path('README.md') }),
      run('ls -R'),
    ];
  };

  await openWarm(session);
  for (let chat = 0; chat < CHATS; chat++) {
    if (chat > 0) await parley.newChat();
    await parley.send(`Chat ${chat}`);
    await parley.button('Stop').waitFor();
  }

  const [start, turns, taken] = [Date.now(), Array.from({ length: CHATS }, () => 1), [] as number[]];
  for (let visit = 0; Date.now() - start < minutes * 60_000; visit++) {
    const chat = visit % CHATS;
    await parley.chats.getByRole('button', { name: `Chat ${chat}` }).click();
    await sleep(VISIT_MS);
    if (await parley.page.getByRole('list', { name: 'Queue' }).isHidden())
      await parley.send(++turns[chat] % TURNS_A_CONTEXT === 0 ? '/clear ' : writer.sentence());
    if (Date.now() - start < taken.length * SAMPLE_MS) continue;
    taken.push(await megabytesOf(parley));
    console.log(
      `${((Date.now() - start) / 60_000).toFixed(1)} min: ${taken.at(-1)?.toFixed(0)} MB, ${turns.reduce((a, b) => a + b)} turns`,
    );
  }
  if ((await parley.chats.getByRole('button', { name: /Failed/ }).count()) > 0)
    throw new Error('A chat has failed.');
  return taken;
});

// The first third is for warming up.
const third = Math.floor(samples.length / 3);
const [middle, last] = [
  percentile(samples.slice(third, -third), 0.5),
  percentile(samples.slice(-third), 0.5),
];
console.log(
  `Median of the middle third: ${middle.toFixed(0)} MB. Of the last: ${last.toFixed(0)} MB, ${(last / middle).toFixed(2)}x.`,
);
process.exit(last / middle <= MAX_GROWTH ? 0 : 1);
