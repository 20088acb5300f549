import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import { type AgentChatSession, AgentError, type ChatHead, toAssistantError } from '@parley/agent-chat';
import {
  type AgentDefinition,
  agentOfKind,
  AGENTS,
  createDialogueSessionFactory,
} from '@parley/agent-chat/agents';
import parseArguments from 'string-argv';
import type { AgentDetection, ChatSummary } from '../../preload/contract.ts';
import { AgentSettings, type Settings } from '../../preload/settings.ts';
import type { DataFolder } from '../data-folder.ts';
import { fileTap } from '../terminal/file-tap.ts';
import { PtyTerminal, type Tap } from '../terminal/pty-terminal.ts';
import { agentEnvironment, type Environment, readLoginEnvironment } from './environment.ts';
import { findInstallation, probe } from './installation.ts';

/** A session that has not been started yet. */
export interface AgentRun {
  readonly session: AgentChatSession;
  readonly terminal: Pick<PtyTerminal, 'noteProcesses' | 'hasDetachedProcesses'>;
}

const dialogueSessionFactory = createDialogueSessionFactory({
  now: Date.now,
  newID: randomUUID,
  sleep: (ms) => sleep(ms, undefined, { ref: false }),
});

export function checkAgentSettings({ agents }: Settings): void {
  for (const { profile, bypassArgument } of AGENTS) {
    const bypass = parseArguments(agents[profile.kind]?.args ?? '').find((argument) =>
      bypassArgument.test(argument),
    );
    if (bypass)
      throw new AgentError({
        kind: 'refused',
        message: `${bypass} would skip approvals in every chat, so it cannot be a setting.`,
      });
  }
}

/** Finds agents, and prepares their processes as the user's settings say. */
export class Launcher {
  readonly #folders: DataFolder;
  readonly #settings: () => Settings;
  readonly #onError: (error: Error) => void;
  #loginEnvironment: ReturnType<typeof readLoginEnvironment> | null = null;

  constructor(folders: DataFolder, settings: () => Settings, onError: (error: Error) => void) {
    this.#folders = folders;
    this.#settings = settings;
    this.#onError = onError;
  }

  async prepare({ id, folder, agentKind }: ChatSummary, head: ChatHead, tap: Tap): Promise<AgentRun> {
    const agent = agentOfKind(agentKind);
    const { path, env, settings } = await this.#locate(agent);
    const launch = agent.launch({
      resume: head.sessionInit?.agentSessionID ?? null,
      model: head.configuration.modelChoice || settings.model.trim() || null,
      permissionMode: head.configuration.permissionMode ?? settings.permissionMode,
    });
    const terminal = new PtyTerminal(
      // Ours come last, so that they win where the two disagree.
      {
        executable: path,
        args: [...parseArguments(settings.args), ...launch.args],
        cwd: folder,
        env: { ...launch.env, ...env },
      },
      this.#folders.runs,
      this.#settings().saveRawStreams
        ? [tap, fileTap(join(this.#folders.rawStreams, id), this.#onError)]
        : [tap],
    );
    return {
      session: dialogueSessionFactory(id, terminal, agentKind),
      terminal,
    };
  }

  /** The environment for the user's own commands. */
  async environment(disturbing: readonly string[] = []): Promise<Environment> {
    return agentEnvironment(
      await (this.#loginEnvironment ??= readLoginEnvironment()),
      process.env,
      disturbing,
    );
  }

  detect(): Promise<AgentDetection[]> {
    return Promise.all(
      AGENTS.map(async (agent) => {
        const { kind } = agent.profile;
        try {
          const { path, version, env } = await this.#locate(agent);
          return {
            kind,
            path,
            version,
            isSignedIn: (await probe(path, agent.signInCheckArguments, env)) !== null,
          };
        } catch (error) {
          return { kind, error: toAssistantError(error) };
        }
      }),
    );
  }

  async #locate(agent: AgentDefinition) {
    const settings = this.#settings().agents[agent.profile.kind] ?? AgentSettings.parse({});

    const env = {
      ...(await this.environment(agent.disturbingVariables)),
      ...(parseEnv(settings.env) as Environment),
    };
    try {
      return { ...(await findInstallation(agent, settings.path, env)), env, settings };
    } catch (error) {
      // Installing the agent may change the user's PATH.
      this.#loginEnvironment = null;
      throw error;
    }
  }
}
