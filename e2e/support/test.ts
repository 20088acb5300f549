import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test as base, expect } from '@playwright/test';
import { isHeadless } from '../../scripts/display.ts';
import { listProcesses, type ProcessRow } from '../../src/main/terminal/process-table.ts';
import { DISPLAY_ENVIRONMENT } from './display-environment.ts';
import { Parley } from './parley.ts';
import { Scratch } from './scratch.ts';
import { ScriptedModel } from './scripted-model.ts';

export { expect };

export const test = base.extend<
  { model: ScriptedModel; scratch: Scratch; parley: Parley },
  { display: void }
>({
  // With a screen each, workers do not take the focus or the clipboard from each other.
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      if (!isHeadless) return provide();
      const xvfb = spawn(
        'Xvfb',
        ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'],
        { stdio: ['ignore', 'pipe', 'ignore'] },
      );
      DISPLAY_ENVIRONMENT.DISPLAY = `:${String(await once(xvfb.stdout, 'data')).trim()}`;
      await provide();
      xvfb.kill();
    },
    { scope: 'worker', auto: true },
  ],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async model({}, provide) {
    const model = await ScriptedModel.start();
    await provide(model);
    model.close();
  },

  async scratch({ model }, provide) {
    const scratch = new Scratch(model.url);
    await provide(scratch);
    scratch.remove();
  },

  // Every test also shows that the page logged no error, and that quitting left no process.
  async parley({ scratch }, provide, info) {
    const parley = new Parley(scratch);
    await provide(parley);
    if (info.status !== info.expectedStatus)
      await parley.page?.screenshot({ path: info.outputPath('failure.png'), timeout: 3000 }).catch(() => {});
    await parley.end();
    expect(parley.errors).toEqual([]);
    expect(parley.leftAtExit).toEqual([]);
    await expect.poll(() => parley.processes()).toEqual([]);
    // Chromium's helpers outlast a killed app by a moment, and write to the folder that is about to be removed.
    const usesData = ({ commandAndEnvironment }: ProcessRow): boolean =>
      commandAndEnvironment.includes(`--user-data-dir=${scratch.data}`);
    await expect.poll(async () => (await listProcesses()).filter(usesData)).toEqual([]);
  },
});
