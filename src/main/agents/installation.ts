import { access, constants, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { AgentError, toAssistantError } from '@parley/agent-chat';
import type { AgentDefinition, ProbeResult } from '@parley/agent-chat/agents';
import { expandTilde } from '../files/real-folder.ts';
import { runChild } from '../terminal/run-child.ts';
import { type Environment, searchPath } from './environment.ts';

const PROBE_TIMEOUT_MS = 20_000;

export interface Installation {
  readonly path: string;
  /** Null when the program would not say. */
  readonly version: string | null;
}

async function isExecutable(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

export async function firstExecutable(paths: readonly string[]): Promise<string | null> {
  for (const path of paths) if (await isExecutable(path)) return path;
  return null;
}

export async function findExecutable(
  agent: AgentDefinition,
  configuredPath: string,
  env: Environment,
): Promise<string | null> {
  const wanted = expandTilde(configuredPath.trim()) || agent.executableName;
  if (!wanted) return null;
  return firstExecutable(
    isAbsolute(wanted) ? [wanted] : searchPath(env).map((folder) => join(folder, wanted)),
  );
}

/** By default it runs outside any project, so that no folder's configuration takes effect before it is trusted. */
export function probe(
  path: string,
  args: readonly string[],
  env: Environment,
  cwd = '/',
): Promise<ProbeResult> {
  return runChild(path, args, { env, cwd, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch(
    (error: unknown) => ({ exitCode: null, stdout: '', stderr: toAssistantError(error).message }),
  );
}

/** Rejects with the reason if the agent is missing or too old. */
export async function findInstallation(
  agent: AgentDefinition,
  configuredPath: string,
  env: Environment,
): Promise<Installation> {
  const { name } = agent.profile;
  const path = await findExecutable(agent, configuredPath, env);
  if (!path) {
    const message = configuredPath.trim()
      ? `There is no program at ${configuredPath}, the path given for ${name} in Settings.`
      : !agent.executableName
        ? `Settings has no path for the ${name}.`
        : `${name} is not installed: there is no “${agent.executableName}” on your PATH.`;
    throw new AgentError({ kind: 'notInstalled', message });
  }
  const { minimumVersion } = agent;
  if (minimumVersion === null) return { path, version: null };
  const version = (await probe(path, ['--version'], env)).stdout.match(/\d+\.\d+\.\d+/)?.[0] ?? null;
  if (version && version.localeCompare(minimumVersion, 'en', { numeric: true }) < 0) {
    throw new AgentError({
      kind: 'tooOld',
      message: `${name} ${version} is too old: Parley needs ${minimumVersion} or later.`,
    });
  }
  return { path, version };
}
