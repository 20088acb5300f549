import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import type { AgentKind, SessionID } from '@parley/agent-chat';
import { AgentError, toAssistantError, type AgentChatSession, type ChatHead } from '@parley/agent-chat';
import {
  agentOfKind,
  AGENTS,
  createDialogueSessionFactory,
  type AgentDefinition,
  type Invocation,
  type LaunchOptions,
} from '@parley/agent-chat/agents';
import parseArguments from 'string-argv';
import type { AgentDetection, ChatSummary } from '../../preload/contract.ts';
import { AgentSettings, type Settings } from '../../preload/settings.ts';
import type { DataFolder } from '../data-folder.ts';
import { fileTap } from '../terminal/file-tap.ts';
import { PtyTerminal, type Launch, type Tap } from '../terminal/pty-terminal.ts';
import { agentEnvironment, type Environment, readLoginEnvironment } from './environment.ts';
import { findInstallation, probe } from './installation.ts';

/** A session that has not been started yet. */
export interface AgentRun {
  readonly session: AgentChatSession;
  readonly terminal: Pick<PtyTerminal, 'noteProcesses' | 'hasDetachedProcesses'>;
}

/** Hears of a session before its process starts. */
type Claim = (sessionID: string, chatID: SessionID) => Promise<void>;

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
  readonly #claim: Claim;
  #loginEnvironment: ReturnType<typeof readLoginEnvironment> | null = null;

  constructor(folders: DataFolder, settings: () => Settings, claim: Claim, onError: (error: Error) => void) {
    this.#claim = claim;
    this.#folders = folders;
    this.#settings = settings;
    this.#onError = onError;
  }

  async prepare(summary: ChatSummary, head: ChatHead, tap: Tap): Promise<AgentRun> {
    const { id, agentKind } = summary;
    const terminal = new PtyTerminal(
      await this.#launch(summary, head, head.sessionInit?.forkFrom !== undefined, (agent, options) =>
        agent.launch(options),
      ),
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

  terminalUI(summary: ChatSummary, head: ChatHead, command: string | null): Promise<Launch> {
    const isNew = !head.sessionInit || head.sessionInit.forkFrom !== undefined;
    return this.#launch(summary, head, isNew, (agent, options) => agent.launchTerminal(options, command));
  }

  /** Outside any project, since none need have been trusted yet. */
  async signIn(kind: AgentKind): Promise<Launch> {
    const agent = agentOfKind(kind);
    const { path, env } = await this.#locate(agent);
    return { executable: path, args: agent.signInArguments, cwd: '/', env };
  }

  async environmentOf(agent: AgentDefinition): Promise<Environment> {
    return {
      ...(await this.environment(agent.disturbingVariables)),
      ...(parseEnv(this.#settingsOf(agent).env) as Environment),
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

  async #launch(
    { id, folder, agentKind }: ChatSummary,
    { sessionInit, configuration }: ChatHead,
    namesSession: boolean,
    invoke: (agent: AgentDefinition, options: LaunchOptions) => Invocation,
  ): Promise<Launch> {
    const agent = agentOfKind(agentKind);
    const { path, env, settings } = await this.#locate(agent);
    const newSessionID = randomUUID();
    if (namesSession) await this.#claim(newSessionID, id);
    const invocation = invoke(agent, {
      resume: sessionInit?.agentSessionID ?? null,
      forkFrom: sessionInit?.forkFrom ?? null,
      newSessionID,
      model: configuration.modelChoice || settings.model.trim() || null,
      permissionMode: configuration.permissionMode ?? settings.permissionMode,
    });
    // Ours come last, so that they win where the two disagree.
    const args = [...parseArguments(settings.args), ...invocation.args];
    return { executable: path, args, cwd: folder, env: { ...invocation.env, ...env } };
  }

  #settingsOf({ profile }: AgentDefinition): AgentSettings {
    return this.#settings().agents[profile.kind] ?? AgentSettings.parse({});
  }

  async #locate(agent: AgentDefinition) {
    const [settings, env] = [this.#settingsOf(agent), await this.environmentOf(agent)];
    try {
      return { ...(await findInstallation(agent, settings.path, env)), env, settings };
    } catch (error) {
      // Installing the agent may change the user's PATH.
      this.#loginEnvironment = null;
      throw error;
    }
  }
}
