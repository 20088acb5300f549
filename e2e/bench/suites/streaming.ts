import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { say, type Step } from '../../support/steps.ts';
import { type Baseline, inBaseline } from '../support/baseline.ts';
import { measureCPU, worstFrame } from '../support/probes.ts';
import { percentile, type Report } from '../support/report.ts';
import { inSession, milestone, openWarm, prepareReply } from '../support/session.ts';
import { fenced, MARKER, STREAM_PACE, Writer } from '../support/workloads.ts';

const wallClock = (): number => performance.timeOrigin + performance.now();

const baselineCPU = (name: Baseline, text: string) =>
  inBaseline(name, (subject, { model }) => {
    const end = milestone();
    model.reply([say(text, STREAM_PACE), end]);
    return measureCPU(subject, () => Promise.all([subject.page.keyboard.press('Enter'), end.reached]));
  });

export const parleyCPU = (text: string) =>
  inSession(async (session) => {
    await openWarm(session);
    return measureCPU(session.parley, await prepareReply(session, say(text, STREAM_PACE)));
  });

/** The text as a step that notes when the last character of each marker is sent. */
function timedStep(text: string, sentAt: Map<string, number>): Step {
  const markers = [...text.matchAll(MARKER)];
  const onSent = (length: number): void => {
    while (markers[0] && markers[0].index + markers[0][0].length <= length)
      sentAt.set(markers.shift()?.[0] ?? '', wallClock());
  };
  return say(text, { ...STREAM_PACE, onSent });
}

/** Notes when each marker is first in the DOM, how long each key takes to be painted, and how far colour lags. */
function watchPage(page: Page) {
  return page.evaluateHandle((source) => {
    const state = { seenAt: {} as Record<string, number>, keys: [] as number[], uncoloured: [] as number[] };
    const log = document.querySelector('[role=log]') as Element;
    new MutationObserver(() => {
      const now = performance.timeOrigin + performance.now();
      const rows = [...log.querySelectorAll('[data-row]')].slice(-4);
      for (const [marker] of rows.flatMap((row) => [...row.textContent.matchAll(new RegExp(source, 'g'))]))
        state.seenAt[marker] ??= now;
      const lines = rows.flatMap((row) => [...row.querySelectorAll('[data-last] > [class*=line]')]);
      if (lines.length > 0)
        state.uncoloured.push(
          lines.filter((line) => line.textContent.length > 8 && !line.querySelector('span:not([data-caret])'))
            .length,
        );
    }).observe(log, { subtree: true, childList: true, characterData: true });
    addEventListener('keydown', ({ timeStamp, key }) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => key === 'k' && state.keys.push(performance.now() - timeStamp);
      requestAnimationFrame(() => channel.port2.postMessage(null));
    });
    return state;
  }, MARKER.source);
}

const responsiveness = (text: string) =>
  inSession(async (session) => {
    await openWarm(session);
    const { page } = session.parley;
    const sentAt = new Map<string, number>();
    const stream = await prepareReply(session, timedStep(text, sentAt));
    const watched = await watchPage(page);
    const frame = await worstFrame(page, async () => {
      let isStreaming = true;
      void stream().then(() => (isStreaming = false));
      // About nine keys a second, out of step with both the frames and the batches.
      for (await sleep(300); isStreaming; await sleep(107)) await page.keyboard.press('k');
    });
    const { seenAt, keys, uncoloured } = await watched.jsonValue();
    const latency = percentile(
      [...sentAt].map(([marker, at]) => (seenAt[marker] ?? Infinity) - at),
      0.95,
    );
    return { frame, latency, typing: percentile(keys, 0.95), uncoloured: percentile(uncoloured, 0.95) };
  });

export async function streaming(report: Report): Promise<void> {
  const writer = new Writer(report.seed);
  const workloads = [
    { name: 'A', text: writer.mixed(), share: 0.5 },
    { name: 'B', text: fenced(writer.code(1500)), share: 0.25 },
  ];
  for (const { name, text, share } of workloads) {
    const figures = await report.medians(async () => {
      const [parley, streamdown, plain] = [
        await parleyCPU(text),
        await baselineCPU('streamdown', text),
        await baselineCPU('plain', text),
      ];
      return {
        ...parley,
        streamdown: streamdown.renderer,
        streamdownAll: streamdown.all,
        plain: plain.renderer,
        ...(await responsiveness(text)),
      };
    });
    report.ratio(`${name}: renderer CPU`, figures.renderer, 'ms', ['streamdown', figures.streamdown], share);
    report.ratio(`${name}: renderer CPU`, figures.renderer, 'ms', ['plain text', figures.plain]);
    report.ratio(
      `${name}: CPU of all processes`,
      figures.all,
      'ms',
      ['streamdown', figures.streamdownAll],
      1,
    );
    report.limit(`${name}: worst frame`, figures.frame, 'ms', 50);
    report.limit(`${name}: model to DOM, p95`, figures.latency, 'ms', 50);
    if (name === 'A') report.limit('A: key to paint, p95', figures.typing, 'ms', 20);
    else report.limit('B: newest lines not yet coloured, p95', figures.uncoloured, 'lines', 3);
  }
}
