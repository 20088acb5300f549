import type {
  InitializeResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import type { z } from 'zod';
import type {
  AgentInput,
  ApprovalDecision,
  AssistantError,
  ChatOptions,
  PermissionMode,
} from '../../model/index.ts';
import { AgentSessionID, ApprovalID } from '../../model/index.ts';
import { AgentError, toAssistantError } from '../../session/agent-error.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { AgentProfile, LaunchOptions } from '../agent-definition.ts';
import { checkAttachments, IMAGE_TYPES } from '../common/attachments.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { declinedNotice, jsonLineListener } from '../common/json-lines.ts';
import { CLIENT_INFO } from '../common/offerings.ts';
import { PendingApprovals } from '../common/pending-approvals.ts';
import { refusal } from '../common/process-session.ts';
import { TurnWriter } from '../common/turn-writer.ts';
import { unknownTurns } from '../common/unknown-turns.ts';
import { AcpCalls } from './calls.ts';
import { AcpConnection } from './connection.ts';
import { askPermission, CANCELLED } from './permission.ts';
import type { Quirks } from './quirks.ts';
import { SessionOptions } from './session-options.ts';
import { kindOfCall } from './tool-detail.ts';
import { Updates } from './updates.ts';
import { AcpMessage, CallFields, PromptResult, SessionState, Update } from './wire.ts';

const PROTOCOL_VERSION = 1;

const ENDINGS = new Map<string, 'stopped' | AssistantError>([
  ['cancelled', 'stopped'],
  ['max_tokens', { kind: 'outputLimit', message: 'The model reached its limit of tokens.' }],
  ['max_turn_requests', { kind: 'other', message: 'The agent reached its limit of steps in one turn.' }],
  ['refusal', { kind: 'other', message: 'The model refused to go on.' }],
]);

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
  readonly #options = new SessionOptions();
  #sessionId = '';
  #attachmentTypes: readonly string[] = [];
  #isModelChosen = false;
  #isStarted = false;
  #usualEffort = '';
  #reportedUSD: number;

  constructor(host: DriverHost, launch: LaunchOptions, profile: AgentProfile, quirks: Quirks) {
    this.#host = host;
    this.#launch = launch;
    this.#profile = profile;
    this.#quirks = quirks;
    this.#reportedUSD = (launch.resume && launch.spentUSD) || 0;
    this.#writer = new TurnWriter(host, () => ({
      agentSessionID: AgentSessionID.parse(this.#sessionId),
      model: this.#options.current('model'),
      cwd: launch.folder,
      permissionMode: this.#options.current('mode'),
      version: null,
      mcpServers: [],
    }));
    this.#approvals = new PendingApprovals(host);
    this.#calls = new AcpCalls(this.#writer, this.#approvals, quirks.givesSnippets ?? false);
    this.#updates = new Updates(this.#writer, this.#calls, this.#options, () => this.#reportOfferings());
    this.#connection = new AcpConnection(host, (request) => this.#askPermission(request));
    this.lines = jsonLineListener(host, this.#writer, (json) => this.#handle(json));
  }

  async start(): Promise<readonly EventBody[]> {
    const { protocolVersion, agentCapabilities: can = {} } = await this.#connection.call<InitializeResponse>(
      (agent) =>
        agent.request('initialize', {
          protocolVersion: PROTOCOL_VERSION,
          clientCapabilities: {},
          clientInfo: CLIENT_INFO,
        }),
    );
    if (protocolVersion !== PROTOCOL_VERSION)
      throw refusal(
        `${this.#profile.name} speaks version ${protocolVersion} of ACP, and Parley speaks version ${PROTOCOL_VERSION}.`,
      );
    const { image, embeddedContext } = can.promptCapabilities ?? {};
    this.#attachmentTypes = [...(image ? IMAGE_TYPES : []), ...(embeddedContext ? ['application/pdf'] : [])];

    const { resume, forkFrom, knownPrompts, model, permissionMode } = this.#launch;
    // A resume is quicker than a load, which replays the whole history.
    const method =
      can.sessionCapabilities?.resume && !(knownPrompts && can.loadSession)
        ? 'session/resume'
        : can.loadSession && 'session/load';
    if (resume && (forkFrom || !method))
      throw new AgentError({ kind: 'sessionMissing', message: 'The agent cannot go on with that session.' });
    const history = await this.#openSession(resume && method ? method : 'session/new');

    this.#usualEffort = this.#options.current('thought_level');
    const modes = this.#modes;
    const mode = modes.find(({ id }) => id === permissionMode) ?? this.#profile.permissionModes[0];
    const isOffered = this.#options.choices('mode').some(({ id }) => id === mode?.id);
    await this.configure({
      permissionMode: isOffered ? mode?.id : undefined,
      modelChoice: model ?? undefined,
    });

    for (const { prompt, updates } of knownPrompts
      ? unknownTurns(history, (turn) => turn.prompt, knownPrompts)
      : []) {
      this.#writer.begin([{ type: 'text', text: prompt }], true);
      for (const update of updates) this.#updates.take(update);
      this.#calls.turnEnded();
      this.#writer.end('completed');
    }
    this.#isStarted = true;
    return [{ type: 'configuration', configuration: { cannotResume: !method } }, ...this.#offerings];
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    const objection = this.#objection;
    if (objection) throw new AgentError({ kind: 'signedOut', message: objection });
    if (this.#writer.openID) throw refusal(`${this.#profile.name} takes no message during a turn.`);
    checkAttachments(input, this.#profile.name, this.#attachmentTypes);
    const prompt = input.map((part) => {
      if (part.type === 'text') return { type: 'text', text: part.text };
      const { data, mimeType, name } = part;
      return IMAGE_TYPES.includes(mimeType)
        ? { type: 'image', data, mimeType }
        : {
            type: 'resource',
            resource: { uri: `attachment:${encodeURIComponent(name)}`, blob: data, mimeType },
          };
    });
    this.#writer.begin(input);
    void this.#ask('session/prompt', { prompt })
      .then((answer) => PromptResult.parse(answer))
      .then(
        ({ stopReason, usage }) =>
          this.#endTurn(
            ENDINGS.get(stopReason) ?? 'completed',
            this.#quirks.countsLastCall ? undefined : usage,
          ),
        (error: unknown) =>
          this.#endTurn(this.#calls.isCancelling ? 'stopped' : toAssistantError(error), undefined),
      );
  }

  async interrupt(): Promise<void> {
    this.#calls.isCancelling = true;
    await this.#connection.call((agent) => agent.notify('session/cancel', { sessionId: this.#sessionId }));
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

  closed(reason: AssistantError): void {
    this.#connection.close(reason);
  }

  get #objection(): string | null {
    return this.#isModelChosen ? null : (this.#quirks.objectionTo?.(this.#options.current('model')) ?? null);
  }

  get #modes(): readonly PermissionMode[] {
    return this.#profile.permissionModes.length > 0
      ? this.#profile.permissionModes
      : this.#options.choices('mode');
  }

  get #offerings(): EventBody[] {
    const [options, model] = [this.#options, this.#objection ? '' : this.#options.current('model')];
    const efforts = options.choices('thought_level').flatMap(({ id }) => (id === 'default' ? [] : id));
    const choices = [
      ...(this.#objection ? [{ id: '', label: 'Choose a model' }] : []),
      ...options.choices('model'),
    ];
    const models = choices.map((choice) => ({
      ...choice,
      resolvedModel: choice.id,
      efforts: choice.id === model ? efforts : [],
    }));
    return [
      {
        type: 'configuration',
        configuration: {
          model,
          permissionModes: this.#modes,
          ...(!this.#isUsualMode && { permissionMode: options.current('mode') }),
        },
      },
      { type: 'offerings', commands: this.#updates.commands, models },
    ];
  }

  /** A blank chat with a mode of its own is not reused as a new one. */
  get #isUsualMode(): boolean {
    const mode = this.#options.current('mode');
    return (
      mode ===
      (this.#host.head().configuration.permissionMode ?? (this.#launch.permissionMode || this.#modes[0]?.id))
    );
  }

  #reportOfferings(): void {
    for (const event of this.#isStarted ? this.#offerings : []) this.#host.emit(event, null);
  }

  #ask(method: string, params: object): Promise<unknown> {
    return this.#connection.call((agent) => agent.request(method, { sessionId: this.#sessionId, ...params }));
  }

  async #openSession(method: string): Promise<NonNullable<Updates['history']>> {
    const { folder: cwd, resume } = this.#launch;
    const history = (this.#updates.history = []);
    const params = { cwd, mcpServers: [], ...(resume && { sessionId: resume }) };
    const state = SessionState.parse(
      await this.#connection
        .call((agent) => agent.request(method, params))
        .catch((error: unknown) => {
          // There is no code for a session that is not found.
          const { kind, message } = toAssistantError(error);
          throw resume && kind === 'other' ? new AgentError({ kind: 'sessionMissing', message }) : error;
        }),
    );
    this.#updates.history = null;
    this.#sessionId = resume ?? state.sessionId ?? '';
    this.#options.take(state);
    return history;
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
    const update = method === 'session/update' ? Update.safeParse(params?.update).data : undefined;
    if (!update) return false;
    const cleaned = this.#quirks.clean ? this.#quirks.clean(update, this.#updates.history !== null) : update;
    if (cleaned && (!this.#sessionId || params?.sessionId === this.#sessionId)) this.#updates.take(cleaned);
    return true;
  }

  async #askPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    if (!this.#writer.openID || this.#calls.isCancelling) return CANCELLED;
    const call = this.#calls.asked(CallFields.parse(request.toolCall));
    if (call.isOver) return CANCELLED;
    const id = ApprovalID.parse(this.#host.newID());
    const answer = askPermission(id, call, request, this.#approvals);
    if (kindOfCall(call.fields) === 'edit' && this.#options.current('mode') === this.#quirks.modeWithoutEdits)
      this.decide(id, { type: 'deny', reason: '' });
    return answer;
  }

  #endTurn(
    ending: 'completed' | 'stopped' | AssistantError,
    usage: z.infer<typeof PromptResult>['usage'],
  ): void {
    const { totalUSD } = this.#updates;
    this.#approvals.withdraw(() => true);
    this.#calls.turnEnded();
    this.#writer.end(ending, {
      // An agent that does not know a model's price says that it is free.
      ...(totalUSD ? { totalCostUSD: totalUSD, turnCostUSD: Math.max(0, totalUSD - this.#reportedUSD) } : {}),
      usage: usage
        ? {
            inputTokens: usage.inputTokens,
            outputTokens: usage.outputTokens,
            cacheReadTokens: usage.cachedReadTokens,
            cacheWriteTokens: usage.cachedWriteTokens,
          }
        : null,
    });
    this.#reportedUSD = totalUSD || this.#reportedUSD;
  }
}
