import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatOptions,
  SlashCommand,
  PermissionMode,
  SessionInitInfo,
  TokenUsage,
} from '../../model/index.ts';
import { AgentSessionID } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import type { AgentProfile, LaunchOptions } from '../agent-definition.ts';
import { partsForAgent } from '../common/attachments.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { declinedNotice, jsonLineListener } from '../common/json-lines.ts';
import { PendingApprovals } from '../common/pending-approvals.ts';
import { refusal } from '../common/process-session.ts';
import { TurnWriter } from '../common/turn-writer.ts';
import { AcpCalls } from './calls.ts';
import { AcpConnection } from './connection.ts';
import { Findings } from './findings.ts';
import { IGNORED_UPDATES, isIgnoredMethod } from './ignored.ts';
import { offeredModels, offeredModes } from './offerings.ts';
import { openSession } from './open-session.ts';
import { Permissions } from './permission.ts';
import {
  attachmentTypesOf,
  escapeSentence,
  type Ending,
  readPromptResult,
  toContentBlocks,
} from './prompt.ts';
import type { Quirks } from './quirks.ts';
import { RequestFailures } from './request-failures.ts';
import { SessionOptions } from './session-options.ts';
import { type ReplayedTurn, unknownTurns } from './unknown-turns.ts';
import { Updates } from './updates.ts';
import { AcpMessage, ActiveAccount, Capabilities, Update } from './wire.ts';

/** Any agent that speaks version 1 of the Agent Client Protocol. */
export class AcpDriver implements Driver {
  readonly lines: LineListener;
  readonly #host: DriverHost;
  readonly #launch: LaunchOptions;
  readonly #profile: AgentProfile;
  readonly #quirks: Quirks;
  readonly #connection: AcpConnection;
  readonly #writer: TurnWriter;
  readonly #approvals: PendingApprovals;
  readonly #calls: AcpCalls;
  readonly #updates: Updates;
  readonly #failures: RequestFailures;
  readonly #options: SessionOptions;
  #sessionId = '';
  #can: Capabilities = {};
  #modes: readonly PermissionMode[] = [];
  #isModelChosen = false;
  #isStarted = false;
  #usualEffort = '';
  /** Null in a copy of a session, whose total starts at what the original had cost. */
  #reportedUSD: number | null;

  constructor(host: DriverHost, launch: LaunchOptions, profile: AgentProfile, quirks: Quirks) {
    this.#host = host;
    this.#launch = launch;
    this.#profile = profile;
    this.#quirks = quirks;
    this.#options = new SessionOptions(quirks);
    this.#reportedUSD = launch.resume ? launch.spentUSD : 0;
    this.#writer = new TurnWriter(host, () => this.#info);
    this.#approvals = new PendingApprovals(host);
    this.#calls = new AcpCalls(this.#writer, this.#approvals, quirks);
    this.#updates = new Updates(this.#writer, this.#calls, this.#options, host.now, () =>
      this.#reportOfferings(),
    );
    this.#failures = new RequestFailures(host, quirks, this.#updates);
    const folder = Findings.parse(launch.findings).realFolder ?? launch.folder;
    const permissions = new Permissions(host, this.#calls, this.#approvals, quirks, folder, () =>
      this.#options.current('mode'),
    );
    this.#connection = new AcpConnection(
      (message) => host.write(message),
      (request) => permissions.ask(request),
    );
    this.lines = jsonLineListener(host, this.#writer, (json) => this.#handle(json));
  }

  async start(): Promise<readonly EventBody[]> {
    const [launch, findings] = [this.#launch, Findings.parse(this.#launch.findings)];
    const { agentCapabilities } = await this.#connection.initialize(
      this.#profile.name,
      this.#quirks.minimumVersion,
    );
    const can = (this.#can = Capabilities.parse(agentCapabilities));
    const history: ReplayedTurn[] = (this.#updates.history = []);
    const state = await openSession(this.#connection, can, launch);
    this.#updates.history = null;
    this.#sessionId = state.sessionId;
    this.#options.take(state);
    this.#usualEffort = this.#options.current('thought_level');

    const ownDefault = findings.defaultMode ?? this.#options.current('mode');
    this.#modes = offeredModes(this.#profile, this.#options, findings, ownDefault);
    const isOffered = (mode: string | null): boolean => this.#modes.some(({ id }) => id === mode);
    await this.configure({
      permissionMode: [launch.permissionMode, ownDefault].find(isOffered) ?? this.#modes[0]?.id,
      modelChoice: launch.model ?? undefined,
    });

    for (const { prompt, updates } of launch.knownTurns ? unknownTurns(history, launch.knownTurns) : []) {
      this.#writer.begin([{ type: 'text', text: prompt }], true);
      for (const update of updates) this.#updates.take(update);
      this.#endTurn('completed', null, false);
    }
    if (can.auth?.status)
      this.#connection.request('auth/status', {}).then(
        (status) => this.#reportAccount(status),
        () => {},
      );
    this.#isStarted = true;
    const configuration = {
      cannotResume: !can.loadSession && !can.sessionCapabilities?.resume,
      settingsProblems: findings.problems ?? [],
      ...(findings.account && { account: findings.account }),
    };
    // A copy is made only once, so it is told before any turn has begun in it.
    const copy: EventBody[] = launch.forkFrom
      ? [{ type: 'sessionInit', info: this.#info, isImported: true }]
      : [];
    return [{ type: 'configuration', configuration }, ...copy, ...this.#offerings];
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    const objection = this.#objection;
    if (objection) throw new AgentError({ kind: 'signedOut', message: objection });
    if (this.#writer.openID) throw refusal(`${this.#profile.name} takes no message during a turn.`);
    const parts = partsForAgent(input, this.#profile.name, attachmentTypesOf(this.#can));
    this.#writer.begin(input);
    void this.#failures
      .during(
        this.#ask('session/prompt', {
          prompt: toContentBlocks(escapeSentence(parts, this.#commands), this.#quirks),
        }),
      )
      .then(readPromptResult)
      .then(
        ({ ending, usage }) => this.#endTurn(ending, this.#quirks.countsLastCall ? null : usage),
        async (error: unknown) =>
          this.#endTurn(
            this.#calls.isCancelling ? 'stopped' : await this.#failures.explain(error, this.#sessionId),
            null,
          ),
      );
  }

  stderrLine(line: string): void {
    void this.#failures.logged(line, this.#sessionId);
  }

  async interrupt(): Promise<void> {
    this.#calls.isCancelling = true;
    await this.#connection.cancel(this.#sessionId);
    this.#approvals.withdraw(() => true);
  }

  decide(id: ApprovalID, decision: ApprovalDecision): void {
    this.#approvals.decide(id, decision);
  }

  async configure({ permissionMode, modelChoice, effort }: ChatOptions): Promise<void> {
    const ask = (method: string, params: object): Promise<unknown> => this.#ask(method, params);
    if (permissionMode) await this.#options.choose('mode', permissionMode, ask);
    if (modelChoice) await this.#options.choose('model', modelChoice, ask);
    if (effort || (effort === '' && this.#usualEffort))
      await this.#options.choose('thought_level', effort || this.#usualEffort, ask);
    this.#isModelChosen ||= Boolean(modelChoice);
    this.#reportOfferings();
  }

  explainExit({ stderrTail }: TerminalExit): Partial<AssistantError> | undefined {
    const { minimumVersion, unknownFlag } = this.#quirks;
    if (unknownFlag?.test(stderrTail))
      return {
        kind: 'tooOld',
        message: `${this.#profile.name} is too old: Parley needs ${minimumVersion} or later.`,
      };
    const detail = this.#isStarted ? undefined : this.#quirks.describeFailedStart?.(stderrTail);
    return detail ? { detail } : undefined;
  }

  closed(reason: AssistantError): void {
    this.#connection.close(reason);
  }

  get #objection(): string | null {
    return this.#isModelChosen ? null : (this.#quirks.objectionTo?.(this.#options.current('model')) ?? null);
  }

  get #info(): SessionInitInfo {
    return {
      agentSessionID: AgentSessionID.parse(this.#sessionId),
      model: this.#options.current('model'),
      cwd: this.#launch.folder,
      permissionMode: this.#options.current('mode'),
      version: null,
      mcpServers: [],
      ...(this.#can.sessionCapabilities?.fork && { canCopy: true }),
    };
  }

  get #commands(): SlashCommand[] {
    return this.#updates.commands.map((command) => ({
      ...command,
      ...this.#quirks.describeCommand?.(command),
    }));
  }

  get #offerings(): EventBody[] {
    const [needsChoice, mode] = [this.#objection !== null, this.#options.current('mode')];
    // The agent may enter a mode that is not on offer, and the label must then say so.
    const entered = this.#modes.some(({ id }) => id === mode)
      ? []
      : this.#options.choices('mode').filter(({ id }) => id === mode);
    const configuration = {
      model: needsChoice ? '' : this.#options.current('model'),
      permissionModes: [...this.#modes, ...entered],
      permissionMode: mode,
    };
    return [
      { type: 'configuration', configuration },
      {
        type: 'offerings',
        commands: this.#commands,
        models: offeredModels(this.#options, needsChoice),
      },
    ];
  }

  #reportAccount(status: unknown): void {
    const account = ActiveAccount.parse(status);
    if (account) this.#host.emit({ type: 'configuration', configuration: { account } }, null);
  }

  #reportOfferings(): void {
    for (const event of this.#isStarted ? this.#offerings : []) this.#host.emit(event, null);
  }

  #ask(method: string, params: object): Promise<unknown> {
    return this.#connection.request(method, { sessionId: this.#sessionId, ...params });
  }

  #handle(json: unknown): boolean {
    const { id, method, params } = AcpMessage.safeParse(json).data ?? {};
    if (id !== undefined && id !== null) {
      // The SDK refuses any request but one for permission. An agent that offers a file to write has written it itself.
      if (method && method !== 'session/request_permission' && !method.startsWith('fs/'))
        this.#writer.notice(declinedNotice(method));
      this.#connection.received(json);
      return true;
    }
    if (method === 'auth/status_update') {
      this.#reportAccount(params);
      return true;
    }
    if (method !== 'session/update') return isIgnoredMethod(method ?? '');
    const update = Update.safeParse(params?.update).data;
    if (!update) return IGNORED_UPDATES.has(params?.update?.sessionUpdate ?? '');
    const cleaned = this.#quirks.clean ? this.#quirks.clean(update, this.#updates.history !== null) : update;
    if (cleaned && (!this.#sessionId || params?.sessionId === this.#sessionId)) this.#updates.take(cleaned);
    return true;
  }

  #endTurn(ending: Ending, usage: TokenUsage | null, isLive = true): void {
    // An agent that does not know a model's price says that it is free.
    const totalUSD = isLive && this.#updates.totalUSD;
    this.#approvals.withdraw(() => true);
    this.#calls.turnEnded();
    this.#writer.end(ending, {
      totalCostUSD: totalUSD || null,
      turnCostUSD: totalUSD && this.#reportedUSD !== null ? Math.max(0, totalUSD - this.#reportedUSD) : null,
      usage,
      agentMessageID: this.#updates.replyID,
    });
    this.#updates.replyID = null;
    this.#reportedUSD = totalUSD || this.#reportedUSD;
  }
}
