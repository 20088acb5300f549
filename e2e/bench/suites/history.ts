import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { callTool, run, say } from '../../support/steps.ts';
import { aimAt, measureCPU, responseTime, worstFrame } from '../support/probes.ts';
import type { Report } from '../support/report.ts';
import { inSession, milestone, openWarm, prepareReply, type Session } from '../support/session.ts';
import { storeCopies, withJournal } from '../support/stored-chats.ts';
import { STREAM_PACE, Writer } from '../support/workloads.ts';
import { parleyCPU } from './streaming.ts';

const CALLS = 600;
const [FIRST_WORDS, LAST_WORDS] = ['The very first prompt', 'All calls are made.'];

/** One turn of 600 reads and commands, one after another. Returns the renderer's CPU. */
async function liveRun(session: Session, writer: Writer): Promise<number> {
  const { model, scratch, parley } = session;
  const end = milestone();
  for (let call = 0; call < CALLS; call++) {
    const path = `src/file${call}.ts`;
    scratch.write(path, writer.code(12));
    const remark = call % 10 === 0 ? [say(writer.sentence())] : [];
    model.reply([
      ...remark,
      writer.between(0, 1)
        ? callTool('Read', { file_path: scratch.path(path) })
        : run(`echo ${writer.words(5)}`),
    ]);
  }
  model.reply([say(LAST_WORDS), end]);
  await parley.message.fill('Six hundred');
  return (await measureCPU(parley, () => Promise.all([parley.page.keyboard.press('Enter'), end.reached])))
    .renderer;
}

/** Restarts on a small chat, and times opening another until its end is on screen. */
async function openAfterRestart({ parley }: Session, title: string): Promise<number> {
  await parley.chats.getByRole('button', { name: 'Small' }).click();
  await parley.restart();
  await sleep(1500);
  const click = await aimAt(parley.page, parley.chats.getByRole('button', { name: title }));
  return responseTime(parley.page, click, '[data-row]', LAST_WORDS);
}

/** Scrolls up at 6,000 pixels a second, through several pages, and counts the frames with a gap in view. */
function scrollUp(page: Page): Promise<number> {
  return page.getByRole('log').evaluate(async (log) => {
    let blankFrames = 0;
    log.dispatchEvent(new WheelEvent('wheel', { deltaY: -1 }));
    for (let frame = 0; frame < 600; frame++) {
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      const { top, height, left, width } = log.getBoundingClientRect();
      const isCovered = (fraction: number): boolean =>
        document
          .elementsFromPoint(left + width / 3, top + height * fraction)
          .some((element) => element.matches('[data-row]'));
      if (![0.02, 0.5, 0.9].every(isCovered)) blankFrames++;
      log.scrollTop -= 100;
    }
    return blankFrames;
  });
}

export async function history(report: Report): Promise<void> {
  const text = new Writer(report.seed).mixed();
  const figures = await report.medians(async () => ({
    empty: (await parleyCPU(text)).renderer,
    ...(await inSession(async (session) => {
      const { parley, scratch } = session;
      await openWarm(session);
      const live = (await liveRun(session, new Writer(report.seed))) / CALLS;
      await parley.newChat();
      await parley.converse('Small', 'OK.');
      await parley.end();
      withJournal(scratch, (store) => {
        const { events } = store.snapshot(
          store.overview().chats.find(({ title }) => title === 'Six hundred')?.id ?? '',
          'start',
        );
        storeCopies(store, scratch, 'Sixty thousand', events, 100, (json, copy) =>
          copy === 0 ? json.replace('Six hundred', FIRST_WORDS) : json,
        );
      });
      await parley.launch();

      const [short, long] = [
        await openAfterRestart(session, 'Six hundred'),
        await openAfterRestart(session, 'Sixty thousand'),
      ];
      const stream = await prepareReply(session, say(text, STREAM_PACE));
      await sleep(2000);
      const inside = (await measureCPU(parley, stream)).renderer;
      let blank = NaN;
      const frame = await worstFrame(parley.page, async () => (blank = await scrollUp(parley.page)));
      await parley.transcript.focus();
      const jump = await responseTime(
        parley.page,
        () => parley.page.keyboard.press('Home'),
        '[data-row]',
        FIRST_WORDS,
      );
      return { live, short, long, inside, frame, blank, jump };
    })),
  }));
  report.limit('A live run of 600 tool calls, CPU a call', figures.live, 'ms', 5);
  report.limit('Open 600 calls after a restart', figures.short, 'ms', 50);
  report.ratio('Open 60,000 calls after a restart', figures.long, 'ms', ['600', figures.short], 1.5);
  report.ratio(
    'A inside 60,000 calls: renderer CPU',
    figures.inside,
    'ms',
    ['an empty chat', figures.empty],
    1.2,
  );
  report.limit('Scroll 60,000 calls: worst frame', figures.frame, 'ms', 50);
  report.limit('Scroll 60,000 calls: frames with a blank', figures.blank, 'frames', 0);
  report.limit('Jump to the first message', figures.jump, 'ms', 100);
}
