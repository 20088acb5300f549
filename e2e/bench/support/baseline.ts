import { join, resolve } from 'node:path';
import { _electron } from '@playwright/test';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { sandboxArguments } from '../../../scripts/display.ts';
import { ELECTRON_PATH } from '../../../scripts/run-app.ts';
import type { Subject } from './probes.ts';
import { inSession, type Session } from './session.ts';

export type Baseline = 'plain' | 'streamdown';

const SOURCE = resolve('e2e/bench/baseline');
const BUILT = resolve('.cache/baseline');

let building: Promise<unknown> | undefined;

/** Electron's arguments for a baseline, which is built the first time. */
export async function baselineArguments(name: Baseline, { scratch }: Session): Promise<string[]> {
  const input = ['plain', 'streamdown'].map((page) => join(SOURCE, `${page}.html`));
  await (building ??= build({
    root: SOURCE,
    base: './',
    configFile: false,
    logLevel: 'error',
    plugins: [react(), tailwind()],
    build: { outDir: BUILT, emptyOutDir: true, rolldownOptions: { input } },
  }));
  return [
    join(SOURCE, 'main.mjs'),
    ...sandboxArguments,
    `--user-data-dir=${scratch.data}-baseline`,
    `--page=${join(BUILT, `${name}.html`)}`,
  ];
}

export function inBaseline<Result>(
  name: Baseline,
  work: (subject: Subject, session: Session) => Promise<Result>,
): Promise<Result> {
  return inSession(async (session) => {
    const args = await baselineArguments(name, session);
    const app = await _electron.launch({
      executablePath: ELECTRON_PATH,
      args,
      env: session.parley.env,
      chromiumSandbox: true,
    });
    try {
      const page = await app.firstWindow();
      await page.locator('textarea').waitFor();
      return await work({ app, page }, session);
    } finally {
      await app.close();
    }
  });
}
