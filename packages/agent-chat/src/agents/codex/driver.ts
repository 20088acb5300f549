import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatOptions,
} from '../../model/index.ts';
import { AgentSessionID, PLAN_MODE } from '../../model/index.ts';
import { AgentError, toAssistantError } from '../../session/agent-error.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import type { LaunchOptions } from '../agent-definition.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { CLIENT_INFO, toSlashCommand } from '../common/offerings.ts';
import { ASK_FIRST_MODE, CONFINING_PROFILE, Permissions } from './permissions.ts';
import { PROFILE } from './profile.ts';
import { commandOf, COMMANDS, partsOf, type PromptParts, type Skill } from './prompt.ts';
import { CodexProtocol } from './protocol.ts';
import { openThread, turnsAfter, turnsOf } from './thread.ts';
import { accountOf, configurationError, isAboutSettings } from './vocabulary.ts';
import type { CallParams, CallResult } from './wire/calls.ts';

/** Codex, through its app-server. */
export class CodexDriver implements Driver {
  readonly lines: LineListener;
  readonly #host: DriverHost;
  readonly #launch: LaunchOptions;
  readonly #protocol: CodexProtocol;
  /** Codex takes these with each turn. */
  #options: ChatOptions = {};
  #permissions!: Permissions;
  #thread: CallResult<'thread/resume'> | null = null;
  #models: CallResult<'model/list'>['data'] = [];
  #skills: Skill[] = [];
  /** Codex's models send no reasoning unless asked. */
  #summary = 'auto';
  #isConfined = false;
  /** Codex keeps a turn's effort and its plan mode for the next, so going back has to be said. */
  #hasLeftDefaults = { effort: false, mode: false };

  constructor(host: DriverHost, launch: LaunchOptions) {
    this.#host = host;
    this.#launch = launch;
    this.#protocol = new CodexProtocol(
      host,
      () => ({
        agentSessionID: AgentSessionID.parse(this.#protocol.main.id),
        model: this.#model,
        cwd: launch.folder,
        permissionMode: this.#mode,
        version: null,
        mcpServers: [],
      }),
      () => ({
        folder: launch.folder,
        extraFolders: this.#options.extraFolders ?? [],
        isPlan: this.#mode === PLAN_MODE,
        isConfined: this.#isConfined,
        opensNetwork: this.#isConfined && this.#permissions.opensNetwork(ASK_FIRST_MODE),
        permissions: this.#permissions,
      }),
    );
    this.lines = this.#protocol.lines;
  }

  async start(): Promise<readonly EventBody[]> {
    const { channel, main, notices } = this.#protocol;
    const { folder: cwd, permissionMode, resume, forkFrom, knownTurns } = this.#launch;
    // Permission profiles and ending a command are among the experimental calls.
    await channel.call('initialize', { clientInfo: CLIENT_INFO, capabilities: { experimentalApi: true } });
    this.#host.write({ method: 'initialized' });

    // First, because with a broken config.toml Codex answers the rest from its defaults, as if signed out.
    const settings = await channel.call('config/read', { cwd });
    this.#permissions = new Permissions(settings, cwd);
    this.#summary = settings.config.model_reasoning_summary ?? this.#summary;
    const permissionModes = PROFILE.permissionModes.filter(({ id }) => this.#permissions.offers(id));
    const wanted = permissionMode ?? this.#permissions.defaultMode;
    const strictest = this.#permissions.canAskFirst ? ASK_FIRST_MODE : PLAN_MODE;
    this.#options = { permissionMode: permissionModes.some(({ id }) => id === wanted) ? wanted : strictest };
    const modeProblems = this.#permissions.offers(wanted)
      ? []
      : ['Your approval_policy for Codex rules out Ask first, so this chat is in Plan only.'];

    // Otherwise a turn would retry for a quarter of a minute before it says so.
    const { account, requiresOpenaiAuth } = await channel.call('account/read', {});
    if (requiresOpenaiAuth && !account)
      throw new AgentError({ kind: 'signedOut', message: `${PROFILE.name} is not signed in.` });

    const [thread, models, skills] = await Promise.all([
      openThread(channel, this.#opening, this.#launch),
      channel.call('model/list', {}).catch(() => ({ data: [] })),
      channel.call('skills/list', { cwds: [cwd] }).catch(() => ({ data: [] })),
    ]);
    // Codex's terminal UI does not start without the user's rules, but its app-server would.
    if (notices.brokenRules) throw new AgentError({ kind: 'configuration', message: notices.brokenRules });
    [this.#thread, this.#models, main.id] = [thread, models.data, thread.thread.id];
    if (thread.sandbox) this.#permissions.sandbox = thread.sandbox;
    this.#skills = skills.data.flatMap((entry) => entry.skills.filter(({ enabled }) => enabled));
    this.#hasLeftDefaults.mode = forkFrom !== null || thread.collaborationMode?.mode === 'plan';
    if (resume && knownTurns)
      for (const turn of turnsAfter(knownTurns, await turnsOf(channel, main.id))) this.#protocol.replay(turn);

    return [
      {
        type: 'configuration',
        configuration: {
          model: thread.model,
          permissionMode: this.#mode,
          defaultEffort: thread.reasoningEffort ?? '',
          permissionModes,
          settingsProblems: [...notices.settingsProblems, ...modeProblems],
          ...accountOf({ account, requiresOpenaiAuth }, thread.modelProvider),
        },
      },
      {
        type: 'offerings',
        commands: [...COMMANDS, ...this.#skills].map(toSlashCommand),
        models: this.#models.map(({ model, displayName, supportedReasoningEfforts }) => ({
          id: model,
          label: displayName,
          resolvedModel: model,
          efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
        })),
      },
    ];
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    const parts = partsOf(input, this.#skills);
    const { writer } = this.#protocol;
    if (writer.openID) return this.steer(input);
    const turnID = writer.begin(input);
    this.#startTurn(input, parts).catch(
      (error: unknown) => writer.openID === turnID && this.#protocol.endTurn(toAssistantError(error), null),
    );
  }

  async steer(input: readonly AgentInput[]): Promise<void> {
    const { channel, steering, main } = this.#protocol;
    const [parts, clientUserMessageId] = [partsOf(input, this.#skills), this.#host.newID()];
    steering.set(clientUserMessageId, input);
    const expectedTurnId = await main.turnID.promise;
    if (!expectedTurnId) return;
    await channel
      .call('turn/steer', { threadId: main.id, input: parts, expectedTurnId, clientUserMessageId })
      .catch((error: unknown) => {
        // If the turn has ended meanwhile, the prompt is back in the queue already.
        if (steering.delete(clientUserMessageId)) throw error;
      });
  }

  async interrupt(): Promise<void> {
    const { main, subagents, writer } = this.#protocol;
    await Promise.all([main.stop(main.items.backgroundIDs), subagents.stopAll(writer.openID)]);
  }

  async stopTask(id: string): Promise<void> {
    const { main, subagents } = this.#protocol;
    await (main.items.callOf(id) ? main.endCommands((itemID) => itemID === id) : subagents.stopTask(id));
  }

  decide(id: ApprovalID, decision: ApprovalDecision): void {
    this.#protocol.requests.pending.decide(id, decision);
  }

  async configure(options: ChatOptions): Promise<void> {
    this.#options = { ...this.#options, ...options };
  }

  closed(reason: AssistantError): void {
    this.#protocol.dropSteering();
    this.#protocol.main.turnID.resolve(null);
    this.#protocol.channel.replies.close(reason);
  }

  explainExit({ stderrTail }: TerminalExit): AssistantError | undefined {
    const [, message = ''] = /^Error: (.*)/ms.exec(stderrTail) ?? [];
    return !this.#thread && isAboutSettings(message) ? configurationError(message) : undefined;
  }

  get #model(): string {
    return this.#options.modelChoice || (this.#thread?.model ?? '');
  }

  get #mode(): string {
    return this.#options.permissionMode ?? 'default';
  }

  get #opening(): Omit<CallParams<'thread/resume'>, 'threadId' | 'excludeTurns'> {
    return { ...this.#permissions.opening(this.#mode), cwd: this.#launch.folder, model: this.#launch.model };
  }

  /** See `CONFINING_PROFILE`. Loading the thread again ends the commands that it has left running. */
  async #setConfined(isConfined: boolean): Promise<void> {
    const { channel, main } = this.#protocol;
    const threadId = main.id;
    if (isConfined)
      await channel.call('thread/settings/update', { threadId, permissions: CONFINING_PROFILE });
    else {
      await main.endCommands(() => true);
      await channel.call('thread/unsubscribe', { threadId });
      await channel.call('thread/resume', { ...this.#opening, threadId, excludeTurns: true });
      main.items.abandonBackground();
    }
    this.#isConfined = isConfined;
  }

  async #startTurn(input: readonly AgentInput[], parts: PromptParts): Promise<unknown> {
    const { channel, main } = this.#protocol;
    const [threadId, mode, model, left] = [main.id, this.#mode, this.#model, this.#hasLeftDefaults];
    const { name, argument } = commandOf(input);
    this.#protocol.isCompactionAsked = name === 'compact';
    if (name === 'compact') return channel.call('thread/compact/start', { threadId });

    const { effort: chosenEffort, extraFolders = [] } = this.#options;
    if (this.#permissions.isConfined(mode) !== this.#isConfined) await this.#setConfined(!this.#isConfined);
    const { runtimeWorkspaceRoots, ...permissions } = this.#permissions.turn(mode, extraFolders);
    if (name === 'review') {
      await channel.call('thread/settings/update', { threadId, ...permissions });
      return channel.call('review/start', {
        threadId,
        target: argument ? { type: 'custom', instructions: argument } : { type: 'uncommittedChanges' },
      });
    }

    left.mode ||= mode === PLAN_MODE;
    left.effort ||= Boolean(chosenEffort);
    const usualEffort =
      this.#thread?.reasoningEffort ??
      (left.effort ? this.#models.find((each) => each.model === model)?.defaultReasoningEffort : null);
    const effort = chosenEffort || (usualEffort ?? null);
    return channel.call('turn/start', {
      ...permissions,
      runtimeWorkspaceRoots,
      threadId,
      input: parts,
      model,
      effort,
      summary: this.#summary,
      collaborationMode: left.mode
        ? { mode: mode === PLAN_MODE ? 'plan' : 'default', settings: { model, reasoning_effort: effort } }
        : null,
    });
  }
}
