import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { identity } from '../../src/main/terminal/process-family.ts';
import { listProcesses, withDescendants } from '../../src/main/terminal/process-table.ts';

/** Chromium's own helpers, which end by themselves just after the app. */
const ELECTRON_HELPER = / --type=(zygote|gpu-process|utility|renderer|broker)\b|\/chrome_crashpad_handler /;
/** `ps` shows only a name, in brackets, for a process that is in the middle of exiting. */
const EXITING = /^(\[.*\]|\(.*\))$/;

/** Finds what one launch of Parley has started: by a variable that they inherit, or by descent. */
export class LaunchProcesses {
  readonly mark = { PARLEY_TEST_LAUNCH: randomUUID() };
  app: ChildProcess | undefined;
  /** Some processes have no environment, and macOS hides that of its own programs. */
  readonly #seen = new Set<string>();

  /** The start of each one's command line. */
  async list(): Promise<string[]> {
    const table = await listProcesses();
    const appPID = this.app?.exitCode === null && this.app.signalCode === null ? this.app.pid : undefined;
    const known = table.filter(
      (row) =>
        row.pid === appPID ||
        this.#seen.has(identity(row)) ||
        row.commandAndEnvironment.includes(this.mark.PARLEY_TEST_LAUNCH),
    );
    const rows = [...withDescendants(table, known)];
    for (const row of rows) this.#seen.add(identity(row));
    return rows
      .flatMap((row) => (row.pid === appPID ? [] : row.commandAndEnvironment))
      .filter((text) => !ELECTRON_HELPER.test(text) && !EXITING.test(text))
      .map((text) => text.slice(0, 200));
  }
}
