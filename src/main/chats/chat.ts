import { existsSync } from 'node:fs';
import type { AgentSessionID, SessionID } from '@parley/agent-chat';
import {
  AgentError,
  closingEvents,
  isBusy,
  isQueueMoving,
  isTooLongToEdit,
  mayBeRefusal,
  passedLimit,
  RecentIDs,
  toAssistantError,
  type AgentInput,
  type ApprovalDecision,
  type ApprovalID,
  type AssistantError,
  type ChatOptions,
  type EventBody,
} from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { AgentRun, RunHooks } from '../agents/launcher.ts';
import { Traffic } from '../terminal/traffic.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import { ChatAgent } from './chat-agent.ts';
import type { ChatLog } from './chat-log.ts';
import type { TurnCheckpoints } from './turn-checkpoints.ts';

export interface ChatDependencies {
  prepare(log: ChatLog, hooks: RunHooks): Promise<AgentRun>;
  sessionNamed(sessionID: AgentSessionID, chatID: SessionID): void;
  agentExited(): void;
  /** Resolves to what must go ahead of the next prompt. */
  leaveOutRefused(chatID: SessionID, next: readonly AgentInput[]): Promise<AgentInput[]>;
  agentMoved(chatID: SessionID, path: string): void;
  checkpointsOf(log: ChatLog): TurnCheckpoints;
  /** Whether the agent's own terminal UI has the chat's session. */
  brief(id: SessionID): Promise<string>;
  isInTerminal(id: SessionID): boolean;
  isTrusted(folder: string): boolean;
  costLimitUSD(): number | null;
  storageError(): AssistantError | null;
  withContents(input: readonly AgentInput[]): Promise<readonly AgentInput[]>;
}

/** The window checks each attachment as it is added, but a draft can also be joined from several messages. */
function checkSize(input: readonly AgentInput[]): void {
  const limit = passedLimit(
    0,
    input.filter((part) => part.type !== 'text' || isTooLongToEdit(part.text) || part.stored),
  );
  if (limit) throw new AgentError({ kind: 'refused', message: `This message is over ${limit}.` });
}

/** All of a chat that must go on with no window: what to send, and when. */
export class Chat {
  readonly log: ChatLog;
  readonly agent: ChatAgent;
  readonly checkpoints: TurnCheckpoints;
  readonly traffic = new Traffic();

  readonly #dependencies: ChatDependencies;
  readonly #commands = new RecentIDs(100);
  readonly #steering = new WorkQueue();

  #isDelivering = false;
  #isLimitWaived = false;
  #stopCount = 0;

  constructor(log: ChatLog, dependencies: ChatDependencies) {
    this.log = log;
    this.#dependencies = dependencies;
    this.checkpoints = dependencies.checkpointsOf(log);
    this.agent = new ChatAgent({
      log,
      saw: (event) => {
        this.checkpoints.saw(event);
        if (event.type === 'folderChanged') dependencies.agentMoved(log.summary.id, event.path);
      },
      prepare: () => {
        this.#checkOwnsSession();
        return dependencies.prepare(log, {
          tap: this.traffic.tap(),
          beforeTool: (tool) => this.checkpoints.tools.beforeTool(tool),
        });
      },
      sessionNamed: (id) => dependencies.sessionNamed(id, log.summary.id),
      exited: () => dependencies.agentExited(),
      changed: () => void this.#deliverNext(),
    });
  }

  async startAgent(): Promise<void> {
    this.checkCanRun();
    this.checkpoints.warmUp();
    await this.agent.start();
  }

  /**
   * Sends now if it can, and otherwise queues. If it rejects, nothing was kept. If the agent will not
   * start, the message stays in the queue, since its sender may be gone by then, and the reason is returned.
   */
  async send(commandID: string, input: readonly AgentInput[]): Promise<AssistantError | void> {
    checkSize(input);
    if (this.#commands.isRepeat(commandID)) return;
    const isNext = this.#isFree && !isQueueMoving(this.log.head);
    if (isNext) this.#checkCanSend();

    // Through the queue even when the wait is only for the agent or a checkpoint, so that it is on disk meanwhile.
    this.#record({ type: 'messageQueued', message: { id: commandID, input, isSteering: false } });
    if (!isNext) return undefined;
    const error = await this.#deliver(commandID, input).catch((cause: unknown) => this.#holdQueue(cause));
    // News that the agent has started would clear the error if it came after it.
    if (error) await this.log.flush();
    return error;
  }

  /** Gives a prompt to the agent during its turn. It stays in the queue, marked, until the agent has read it. */
  async steer(commandID: string, input: readonly AgentInput[]): Promise<AssistantError | void> {
    checkSize(input);
    const { session } = this.agent;
    if (!session || !this.log.head.openTurn) return this.send(commandID, input);
    if (this.#commands.isRepeat(commandID)) return;
    this.#checkCanSend();
    const stopCount = this.#stopCount;
    this.#record({ type: 'messageQueued', message: { id: commandID, input, isSteering: true } });
    try {
      await this.#steering.run(async () => {
        const parts = await this.#withContents(input);
        if (this.#stopCount === stopCount) return session.steer(...parts);
        // A turn that was stopped meanwhile must not be followed by a new one.
        this.#record({ type: 'messageDequeued', id: commandID });
        this.#record({ type: 'messageQueued', message: { id: commandID, input, isSteering: false } });
        this.#record({ type: 'queuePaused', isPaused: true });
      });
    } catch (error) {
      this.#record({ type: 'messageDequeued', id: commandID });
      throw error;
    }
  }

  /** Takes back a message that has not gone to the agent. */
  dequeue(id: string): boolean {
    if (!this.#isQueued(id)) return false;
    this.#record({ type: 'messageDequeued', id });
    return true;
  }

  resumeQueue(): void {
    this.waiveCostLimit();
    this.#record({ type: 'queuePaused', isPaused: false });
    void this.#deliverNext();
  }

  /** Lets one more prompt out. */
  waiveCostLimit(): void {
    this.#isLimitWaived = true;
  }

  interrupt(): void {
    this.#stopCount++;
    this.#pauseQueue();
    this.agent.interrupt();
  }

  async approve(id: ApprovalID, decision: ApprovalDecision): Promise<void> {
    const request = this.log.head.approvals.find((approval) => approval.id === id);
    if (!request) return;
    // The user may have changed files while the request waited.
    if (decision.type !== 'deny') await this.checkpoints.tools.beforeAllowing(request);
    await this.agent.session?.approve(request, decision);
  }

  async configure(options: ChatOptions): Promise<void> {
    const { permissionMode } = options;
    const modes =
      this.log.head.configuration.permissionModes ??
      agentOfKind(this.log.summary.agentKind).profile.permissionModes;
    if (permissionMode !== undefined && !modes.some(({ id }) => id === permissionMode)) {
      throw new AgentError({
        kind: 'refused',
        message: `“${permissionMode}” is not a mode that Parley offers.`,
      });
    }
    if (this.agent.isAbsent) this.#record({ type: 'configuration', configuration: options });
    else await (await this.agent.start()).configure(options);
    if (permissionMode !== undefined)
      this.#record({ type: 'configuration', configuration: { isModeChosen: true } });
  }

  /** Settles what an earlier run of Parley left open. */
  async recover(): Promise<void> {
    for (const event of closingEvents(this.log.head, 'interrupted', Date.now())) this.log.record(event);
    this.#pauseQueue();
    await this.log.flush();
  }

  /** Ends the agent, holds the queue and stores everything. The chat can be used again afterwards. */
  async halt(ending: 'interrupted' | AssistantError | null): Promise<void> {
    this.#pauseQueue();
    await this.agent.end(ending);
    await this.checkpoints.halt();
    await this.log.flush();
  }

  /** A steering message that the turn ended without reading is about to begin the next. */
  get #isFree(): boolean {
    const { openTurn, queue } = this.log.head;
    return !openTurn && !this.#isDelivering && !queue.some(({ isSteering }) => isSteering);
  }

  async #deliverNext(): Promise<void> {
    const { queue, isQueuePaused } = this.log.head;
    const [next] = queue;
    if (!next || isQueuePaused || !this.#isFree) return;
    try {
      this.#checkCanSend();
      await this.#deliver(next.id, next.input);
    } catch (error) {
      this.#holdQueue(error);
    }
  }

  /** Pauses the queue, and puts the reason where it shows even if the chat is out of sight. */
  #holdQueue(cause: unknown): AssistantError {
    const error = toAssistantError(cause);
    const { lastTurnID } = this.log.head;
    const wasWaiting = isQueueMoving(this.log.head);
    this.#pauseQueue();
    if (!wasWaiting) return error;
    const notice = { level: 'warning', text: `The queued message was not sent. ${error.message}` } as const;
    if (this.agent.isAbsent && error.kind !== 'costLimit') this.#record({ type: 'terminated', error });
    else this.log.record({ type: 'notice', notice, at: Date.now(), turnID: lastTurnID });
    return error;
  }

  async #deliver(queuedID: string, queued: readonly AgentInput[]): Promise<void> {
    this.#isDelivering = true;
    try {
      const stopCount = this.#stopCount;
      const input = await this.#withContents(queued);
      const note = mayBeRefusal(this.log.head.sessionResult?.error)
        ? await this.#dependencies.leaveOutRefused(this.log.summary.id, input)
        : [];
      if (!this.agent.session) await this.agent.start();
      const { owesBrief } = this.log.head.configuration;
      if (owesBrief)
        note.unshift({ type: 'text', text: await this.#dependencies.brief(this.log.summary.id) });
      await this.checkpoints.beforePrompt();
      const session = this.agent.session ?? (await this.agent.start());
      // The user may have stopped it, or taken it back, meanwhile.
      if (this.#stopCount !== stopCount || !this.#isQueued(queuedID)) return;
      await session.send(...note, ...input);
      if (owesBrief) this.#record({ type: 'configuration', configuration: { owesBrief: false } });
      this.#isLimitWaived = false;
      this.dequeue(queuedID);
    } finally {
      // By then the session's own events have opened the turn, which holds the rest of the queue.
      setImmediate(() => {
        this.#isDelivering = false;
        void this.#deliverNext();
      });
    }
  }

  async #withContents(input: readonly AgentInput[]): Promise<readonly AgentInput[]> {
    if (!input.some(({ stored }) => stored)) return input;
    // Content that came with the message is stored along with the queue.
    await this.log.flush();
    return this.#dependencies.withContents(input);
  }

  checkCanRun(): void {
    const { folder } = this.log.summary;
    const storageError = this.#dependencies.storageError();
    if (storageError) throw new AgentError(storageError);
    if (!this.#dependencies.isTrusted(folder))
      throw new AgentError({ kind: 'untrusted', message: 'Trust this folder before an agent works in it.' });
    if (existsSync(folder)) return;
    // The process would keep the old folder as its working directory even if a new one took its name.
    if (!isBusy(this.log.head)) void this.agent.end(null);
    throw new AgentError({ kind: 'folderMissing', message: `The folder ${folder} no longer exists.` });
  }

  #checkOwnsSession(): void {
    if (this.#dependencies.isInTerminal(this.log.summary.id))
      throw new AgentError({ kind: 'refused', message: 'This chat is open as a terminal.' });
  }

  #checkCanSend(): void {
    this.checkCanRun();
    this.#checkOwnsSession();
    const [limit, spent] = [this.#dependencies.costLimitUSD(), this.log.head.costUSD];
    if (limit === null || spent === null || spent < limit || this.#isLimitWaived) return;
    throw new AgentError({
      kind: 'costLimit',
      message: `This chat has cost about $${spent.toFixed(2)}, and your limit is $${limit.toFixed(2)}.`,
    });
  }

  #isQueued(id: string): boolean {
    return this.log.head.queue.some((message) => message.id === id && !message.isSteering);
  }

  #pauseQueue(): void {
    if (isQueueMoving(this.log.head)) this.#record({ type: 'queuePaused', isPaused: true });
  }

  #record(event: EventBody): void {
    this.log.record({ ...event, at: Date.now(), turnID: null });
  }
}
