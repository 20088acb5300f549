import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ElectronApplication, Page } from '@playwright/test';

export interface Subject {
  readonly app: ElectronApplication;
  readonly page: Page;
}

/** Milliseconds of CPU in all of Electron's processes, which leaves out the agent. */
export const allProcessesCPU = ({ app }: Subject): Promise<number> =>
  app.evaluate((electron) =>
    electron.app.getAppMetrics().reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? 0) * 1000, 0),
  );

/** Proportional set size on Linux. macOS has no such figure, and gives the resident size. */
function kilobytesOf(pid: number): number {
  if (process.platform !== 'linux')
    return Number(execFileSync('/bin/ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }));
  return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
}

/** The memory of all of Electron's processes. */
export async function megabytesOf({ app }: Subject): Promise<number> {
  const pids = await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid));
  return pids.reduce((sum, pid) => sum + kilobytesOf(pid), 0) / 1024;
}

/** Measures CPU from before `work` until the renderer has gone quiet after it. */
export async function measureCPU(
  subject: Subject,
  work: () => Promise<unknown>,
): Promise<{ renderer: number; all: number }> {
  const debugging = await subject.page.context().newCDPSession(subject.page);
  await debugging.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async (): Promise<number> =>
    ((await debugging.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      ?.value ?? NaN) * 1000;
  async function whenQuiet(): Promise<number> {
    for (let last = await read(); ;) {
      await sleep(300);
      const now = await read();
      if (now - last < 12) return now;
      last = now;
    }
  }
  const [before, allBefore] = [await whenQuiet(), await allProcessesCPU(subject)];
  await work();
  const renderer = (await whenQuiet()) - before;
  await debugging.detach();
  return { renderer, all: (await allProcessesCPU(subject)) - allBefore };
}

/** The longest time between two frames during `work`. Asking for every frame costs CPU, so no run measures both. */
export async function worstFrame(page: Page, work: () => Promise<unknown>): Promise<number> {
  const probe = await page.evaluateHandle(() => {
    const state = { worst: 0, isOn: true };
    let last = performance.now();
    requestAnimationFrame(function onFrame() {
      const now = performance.now();
      [state.worst, last] = [Math.max(state.worst, now - last), now];
      if (state.isOn) requestAnimationFrame(onFrame);
    });
    return state;
  });
  await work();
  await sleep(400);
  return probe.evaluate((state) => Object.assign(state, { isOn: false }).worst);
}

/** Milliseconds from the next click or key until the frame after `selector` first holds `text`. */
export async function responseTime(
  page: Page,
  act: () => Promise<unknown>,
  selector: string,
  text: string,
): Promise<number> {
  const probe = await page.evaluateHandle(
    (wanted) => ({
      time: new Promise<number>((resolve) => {
        let start = NaN;
        const listening = new AbortController();
        for (const type of ['click', 'keydown', 'beforeinput'])
          addEventListener(type, (event) => (start = event.timeStamp), {
            capture: true,
            signal: listening.signal,
          });
        const isShown = (element: Element): boolean =>
          element.textContent.includes(wanted.text) && element.checkVisibility({ visibilityProperty: true });
        requestAnimationFrame(function look() {
          // A task queued from a frame's callback runs once that frame has been laid out and painted.
          setTimeout(() => {
            if (Number.isNaN(start) || ![...document.querySelectorAll(wanted.selector)].some(isShown))
              return void requestAnimationFrame(look);
            listening.abort();
            resolve(performance.now() - start);
          });
        });
      }),
    }),
    { selector, text },
  );
  await act();
  const timeout = sleep(30_000, null, { ref: false }).then(() =>
    Promise.reject(new Error(`"${text}" never showed in ${selector}.`)),
  );
  return Promise.race([probe.evaluate(({ time }) => time), timeout]);
}

/** Clicks with the mouse alone, since a locator's own checks run in the page and would be timed too. */
export async function aimAt(page: Page, target: ReturnType<Page['locator']>): Promise<() => Promise<void>> {
  await target.hover();
  await sleep(300);
  return async () => {
    await page.mouse.down();
    await page.mouse.up();
  };
}
