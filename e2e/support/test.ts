import { test as base, expect } from '@playwright/test';
import { Parley } from './parley.ts';
import { Scratch } from './scratch.ts';
import { ScriptedModel } from './scripted-model.ts';

export { expect };

export const test = base.extend<{ model: ScriptedModel; scratch: Scratch; parley: Parley }>({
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
    await expect.poll(() => parley.agentProcesses()).toEqual([]);
  },
});
