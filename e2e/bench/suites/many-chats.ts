import { gate, say } from '../../support/steps.ts';
import { measureCPU } from '../support/probes.ts';
import type { Report } from '../support/report.ts';
import { inSession, milestone, openWarm } from '../support/session.ts';
import { STREAM_PACE, Writer } from '../support/workloads.ts';

const streamAtOnce = (count: number, text: string) =>
  inSession(async (session) => {
    const { parley, model } = session;
    await openWarm(session);
    const start = gate();
    const ends = Array.from({ length: count }, milestone);
    for (const [index, end] of ends.entries()) {
      const asked = milestone();
      model.reply([asked, start, say(text, STREAM_PACE), end]);
      if (index > 0) await parley.newChat();
      await parley.send(`Chat ${index}`);
      await asked.reached;
    }

    const delays = await parley.app.evaluateHandle(() =>
      process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 }),
    );
    const { renderer } = await measureCPU(parley, async () => {
      await delays.evaluate((histogram) => histogram.enable());
      start.open();
      await Promise.all(ends.map(({ reached }) => reached));
      await delays.evaluate((histogram) => histogram.disable());
    });
    return { renderer, delay: await delays.evaluate((histogram) => histogram.percentile(99) / 1e6) };
  });

export async function manyChats(report: Report): Promise<void> {
  const text = new Writer(report.seed).mixed();
  const { renderer, delay, one } = await report.medians(async () => ({
    ...(await streamAtOnce(8, text)),
    one: (await streamAtOnce(1, text)).renderer,
  }));
  report.ratio('8 chats streaming: renderer CPU', renderer, 'ms', ['one', one], 1.3);
  report.limit('8 chats streaming: main’s event-loop delay, p99', delay, 'ms', 16);
}
