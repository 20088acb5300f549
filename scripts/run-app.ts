import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isHeadless, sandboxArguments } from './display.ts';

export const ELECTRON_PATH = createRequire(import.meta.url)('electron') as string;
export const APP_ARGUMENTS = [fileURLToPath(new URL('..', import.meta.url)), ...sandboxArguments];

/** Runs the built app until it quits, and takes on its exit code. */
export async function runApp(args: readonly string[], env: NodeJS.ProcessEnv): Promise<void> {
  if (isHeadless) {
    console.error(
      'There is no display to open a window on. Run this in a desktop session, or under xvfb-run.',
    );
    process.exitCode = 1;
    return;
  }
  // INIT_CWD is where the user typed `npm`, which is what a relative folder is relative to.
  const app = spawn(ELECTRON_PATH, [...APP_ARGUMENTS, ...args], {
    stdio: 'inherit',
    env,
    cwd: process.env.INIT_CWD,
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill(signal));
  const [code] = (await once(app, 'exit')) as [number | null];
  process.exitCode = code ?? 1;
}
