import { readdir, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { Adjustment, Invocation, Machine } from '@parley/agent-chat/agents';
import type { Launch } from '../terminal/pty-terminal.ts';
import type { Environment } from './environment.ts';
import type { Installation } from './installation.ts';
import { probeWholeOutput } from './whole-output.ts';

/** With the environment and arguments that the user's settings give it. */
export interface InstalledAgent extends Installation {
  readonly env: Environment;
  readonly args: readonly string[];
}

export const machineOf = ({ path, env, args }: InstalledAgent, folder: string): Machine => ({
  folder,
  home: env.HOME ?? homedir(),
  env,
  args,
  readText: (file) => readFile(file, 'utf8').catch(() => null),
  list: (parent) => readdir(parent).catch(() => []),
  realPath: (file) => realpath(file).catch(() => file),
  run: (own, more) => probeWholeOutput(path, own, { ...env, ...more }, folder),
});

export function launchOf(
  agent: InstalledAgent,
  cwd: string,
  invocation: Invocation,
  adjustment: Adjustment = {},
): Launch {
  const variables = Object.entries({ ...invocation.env, ...agent.env, ...adjustment.env });
  return {
    executable: agent.path,
    // Ours come last, so that they win where the two disagree.
    args: [...agent.args, ...invocation.args, ...(adjustment.args ?? [])],
    cwd,
    env: Object.fromEntries(variables.flatMap(([name, value]) => (value === null ? [] : [[name, value]]))),
  };
}
