import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import type { AgentKind, SessionEnvironment, SessionID } from '@parley/agent-chat';
import { AgentError, toAssistantError, type AgentChatSession, type ChatHead } from '@parley/agent-chat';
import {
  agentOfKind,
  AGENTS,
  createDialogueSessionFactory,
  type AgentDefinition,
  type KnownTurn,
  type LaunchOptions,
  type Machine,
  type SignInRequest,
} from '@parley/agent-chat/agents';
import parseArguments from 'string-argv';
import type { AgentDetection, ChatSummary } from '../../preload/contract.ts';
import { AgentSettings, type Settings } from '../../preload/settings.ts';
import type { DataFolder } from '../data-folder.ts';
import { fileTap } from '../terminal/file-tap.ts';
import { PtyTerminal, type Launch, type Tap } from '../terminal/pty-terminal.ts';
import { agentEnvironment, type Environment, readLoginEnvironment } from './environment.ts';
import { findExecutable, findInstallation } from './installation.ts';
import { keepFile } from './keep-file.ts';
import { type InstalledAgent, launchOf, machineOf } from './launch.ts';
import type { SavedEnvironments } from './saved-environments.ts';
import { type SignInOutcome, SignIns } from './sign-in.ts';

/** A session that has not been started yet. */
export interface AgentRun {
  readonly session: AgentChatSession;
  readonly terminal: Pick<PtyTerminal, 'exit' | 'noteProcesses' | 'hasDetachedProcesses'>;
}

export interface RunHooks extends Required<Pick<SessionEnvironment, 'beforeTool'>> {
  readonly tap: Tap;
}

/** Hears of a session before its process starts. */
type Claim = (sessionID: string, chatID: SessionID) => Promise<void>;

const SHELL_PATIENCE_MS = 300;

const ENVIRONMENT: SessionEnvironment = {
  now: Date.now,
  newID: randomUUID,
  sleep: (ms) => sleep(ms, undefined, { ref: false }),
};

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
  readonly #savedEnvironments: SavedEnvironments;
  readonly #onError: (error: Error) => void;
  readonly #claim: Claim;
  readonly #signIns: SignIns;
  #loginEnvironment: ReturnType<typeof readLoginEnvironment> | null = null;

  constructor(
    folders: DataFolder,
    settings: () => Settings,
    savedEnvironments: SavedEnvironments,
    claim: Claim,
    onError: (error: Error) => void,
  ) {
    this.#claim = claim;
    this.#signIns = new SignIns(folders.runs);
    this.#folders = folders;
    this.#settings = settings;
    this.#savedEnvironments = savedEnvironments;
    this.#onError = onError;
  }

  async prepare(
    summary: ChatSummary,
    head: ChatHead,
    { tap, beforeTool }: RunHooks,
    knownTurns: readonly KnownTurn[] | null,
  ): Promise<AgentRun> {
    const { id, agentKind, folder } = summary;
    const agent = agentOfKind(agentKind);
    const given = {
      ...(await this.#options(summary, head, head.sessionInit?.forkFrom !== undefined)),
      knownTurns,
    };
    const installed = await this.#locate(agent);
    const machine: Machine = {
      ...machineOf(installed, folder),
      keepFile: (name, text) => keepFile(join(this.#folders.root, 'agent-files'), name, text),
    };
    const { findings = null, ...adjustment } = (await agent.inspect?.(machine, given)) ?? {};
    const options = { ...given, findings, signInMethod: this.#signIns.methodOf(agentKind) };
    const terminal = new PtyTerminal(
      launchOf(installed, folder, agent.launch(options), adjustment),
      this.#folders.runs,
      this.#settings().saveRawStreams
        ? [tap, fileTap(join(this.#folders.rawStreams, id), this.#onError)]
        : [tap],
    );
    return {
      session: createDialogueSessionFactory(
        { ...ENVIRONMENT, beforeTool, runAgent: (args) => machine.run(args) },
        options,
      )(id, terminal, agentKind),
      terminal,
    };
  }

  async terminalUI(summary: ChatSummary, head: ChatHead, command: string | null): Promise<Launch> {
    const isNew = !head.sessionInit || head.sessionInit.forkFrom !== undefined;
    const agent = agentOfKind(summary.agentKind);
    const [options, installed] = [await this.#options(summary, head, isNew), await this.#locate(agent)];
    const invocation = agent.launchTerminal?.(options, command) ?? { args: [], env: {} };
    const adjustment = await agent.inspectForTerminal?.(machineOf(installed, summary.folder), options);
    return launchOf(installed, summary.folder, invocation, adjustment);
  }

  /** A window may be waiting for this, so a login shell that has not answered soon is left out. */
  async firstInstalled(): Promise<AgentKind> {
    const firstIn = async (env: Environment): Promise<AgentDefinition | undefined> => {
      for (const agent of AGENTS)
        if (await findExecutable(agent, this.#settingsOf(agent).path, env)) return agent;
      return undefined;
    };
    const own = agentEnvironment({}, process.env, []);
    const found =
      (await firstIn(own)) ??
      (await firstIn(await Promise.race([this.environment(), sleep(SHELL_PATIENCE_MS, own)])));
    return (found ?? AGENTS[0]).profile.kind;
  }

  /** Quick, since it runs none of them. */
  async installed(): Promise<AgentKind[]> {
    const paths = await Promise.all(
      AGENTS.map(async (agent) =>
        findExecutable(
          agent,
          this.#settingsOf(agent).path,
          await this.environmentOf(agent).catch(() => this.environment()),
        ),
      ),
    );
    return AGENTS.flatMap(({ profile }, index) => (paths[index] ? profile.kind : []));
  }

  async signIn(kind: AgentKind, request: SignInRequest): Promise<SignInOutcome> {
    const agent = agentOfKind(kind);
    return this.#signIns.begin(agent, await this.#locate(agent), request);
  }

  async environmentOf(agent: AgentDefinition): Promise<Environment> {
    return {
      ...(await this.environment(agent.disturbingVariables)),
      ...(parseEnv(await this.#savedEnvironments.text(agent.profile)) as Environment),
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
          const installed = await this.#locate(agent);
          const isSignedIn = (await agent.isSignedIn?.(machineOf(installed, '/'))) ?? null;
          return { kind, path: installed.path, version: installed.version, isSignedIn };
        } catch (error) {
          return { kind, error: toAssistantError(error) };
        }
      }),
    );
  }

  async #options(
    { id, folder, agentKind }: ChatSummary,
    { sessionInit, sessionResult, costUSD, configuration, lastTurnID }: ChatHead,
    namesSession: boolean,
  ): Promise<LaunchOptions> {
    const [settings, newSessionID] = [this.#settingsOf(agentOfKind(agentKind)), randomUUID()];
    // Until a chat has begun, a change of the default applies to it.
    const ownMode = configuration.isModeChosen || lastTurnID ? configuration.permissionMode : undefined;
    if (namesSession) await this.#claim(newSessionID, id);
    return {
      folder,
      resume: sessionInit?.agentSessionID ?? null,
      forkFrom: sessionInit?.forkFrom ?? null,
      forkAt: sessionInit?.forkAt ?? null,
      newSessionID,
      model: configuration.modelChoice || settings.model.trim() || null,
      permissionMode: ownMode ?? (settings.permissionMode || null),
      secret: randomUUID(),
      spentUSD: sessionResult?.totalCostUSD ?? costUSD,
      knownTurns: null,
      findings: null,
    };
  }

  #settingsOf({ profile }: AgentDefinition): AgentSettings {
    return this.#settings().agents[profile.kind] ?? AgentSettings.parse({});
  }

  async #locate(agent: AgentDefinition): Promise<InstalledAgent> {
    const [settings, env] = [this.#settingsOf(agent), await this.environmentOf(agent)];
    try {
      return {
        ...(await findInstallation(agent, settings.path, env)),
        env,
        args: parseArguments(settings.args),
      };
    } catch (error) {
      const isProfileUnread = Object.keys((await this.#loginEnvironment) ?? {}).length === 0;
      // Installing the agent may change the user's PATH.
      this.#loginEnvironment = null;
      if (!isProfileUnread || settings.path.trim() || toAssistantError(error).kind !== 'notInstalled')
        throw error;
      const message = `Parley cannot find ${agent.profile.name}, because your shell profile did not finish. It may be waiting for an answer. Fix the profile, or give the agent’s path in Settings.`;
      throw new AgentError({ kind: 'configuration', message });
    }
  }
}
