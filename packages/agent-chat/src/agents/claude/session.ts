import { z } from 'zod';
import type {
  AgentChatStatus,
  AgentInput,
  AgentStreamEvent,
  ApprovalDecision,
  ApprovalRequest,
  ChatOptions,
  SessionID,
} from '../../model/index.ts';
import { closingEvents } from '../../reducer/closing-events.ts';
import { EMPTY_HEAD, reduceHead } from '../../reducer/head.ts';
import type { AgentChatSession } from '../../session/agent-chat-session.ts';
import { AgentError } from '../../session/agent-error.ts';
import type { SessionEnvironment } from '../../session/dialogue-session-factory.ts';
import { EventQueue } from '../../session/event-queue.ts';
import { LineFramer } from '../../session/line-framer.ts';
import type { TerminalSession } from '../../session/terminal-session.ts';
import { exitError } from './exit-error.ts';
import { initializationEvents } from './initialization.ts';
import type { Output } from './output.ts';
import { PROFILE } from './profile.ts';
import { promptLine } from './prompt.ts';
import { ClaudeProtocol } from './protocol.ts';

/** Reading pauses while this many events wait for a slow reader. */
const MAX_WAITING_EVENTS = 10_000;

const ContextUsage = z.object({ maxTokens: z.number() });

/** One long-lived Claude Code process, speaking stream-json. */
export class ClaudeSession implements AgentChatSession {
  readonly id: SessionID;
  readonly kind = PROFILE.kind;
  readonly transcript = new EventQueue();

  readonly #terminal: TerminalSession;
  readonly #output: Output;
  readonly #protocol: ClaudeProtocol;
  #head = EMPTY_HEAD;
  /** Lines that were read together share one look at the clock. */
  #chunkReadAt: number | null = null;
  #phase: 'starting' | 'ready' | 'terminating' | 'ended' = 'starting';
  #reading: Promise<void> | null = null;

  constructor(id: SessionID, terminal: TerminalSession, environment: SessionEnvironment) {
    this.id = id;
    this.#terminal = terminal;
    this.#output = {
      ...environment,
      emit: (body, turnID) =>
        this.#push(Object.assign(body, { at: this.#chunkReadAt ?? environment.now(), turnID })),
      write: (message) => terminal.write(`${JSON.stringify(message)}\n`),
    };
    this.#protocol = new ClaudeProtocol(this.#output);
  }

  get status(): AgentChatStatus {
    return this.#head.status;
  }

  async start(): Promise<void> {
    this.#reading = this.#read();
    await this.#terminal.start();
    const response = await this.#protocol.control.request('initialize');
    if (this.#phase !== 'starting') return;
    this.#phase = 'ready';
    for (const event of initializationEvents(response)) this.#output.emit(event, null);
  }

  async send(...input: AgentInput[]): Promise<void> {
    if (this.#phase !== 'ready')
      throw new AgentError({ kind: 'refused', message: `${PROFILE.name} is not running.` });
    const id = this.#output.newID();
    this.#output.write(promptLine(id, input));
    this.#protocol.turns.promptSent(id, input);
  }

  /** The CLI itself reads a prompt that comes mid-turn after its next tool result. */
  steer(...input: AgentInput[]): Promise<void> {
    return this.send(...input);
  }

  async stopTask(id: string): Promise<void> {
    await this.#protocol.control.request('stop_task', { task_id: id });
  }

  async interrupt(): Promise<void> {
    const { control } = this.#protocol;
    // `cancel_queued` also catches a prompt that the CLI has not taken up yet.
    if (this.#head.openTurn) await control.request('interrupt', { cancel_queued: true });
    else await Promise.all(this.#head.backgroundTasks.map(({ id }) => this.stopTask(id)));
  }

  async approve(request: ApprovalRequest, decision: ApprovalDecision): Promise<void> {
    if (this.#phase === 'ready') this.#protocol.approvals.decide(request.id, decision);
  }

  async configure(options: ChatOptions): Promise<void> {
    const { control } = this.#protocol;
    const { permissionMode, modelChoice, effort, extraFolders } = options;
    if (permissionMode) await control.request('set_permission_mode', { mode: permissionMode });
    if (modelChoice) await control.request('set_model', { model: modelChoice });
    if (effort !== undefined)
      await control.request('apply_flag_settings', { settings: { effortLevel: effort || null } });
    if (extraFolders)
      await control.request('apply_flag_settings', {
        settings: { permissions: { additionalDirectories: extraFolders } },
      });
    this.#output.emit({ type: 'configuration', configuration: options }, null);
  }

  async terminate(): Promise<void> {
    if (this.#phase !== 'ended') this.#phase = 'terminating';
    await this.#terminal.terminate();
    await this.#reading;
  }

  async #read(): Promise<void> {
    const framer = new LineFramer(this.#protocol);
    for await (const chunk of this.#terminal.rawStdout) {
      this.#chunkReadAt = this.#output.now();
      framer.push(chunk);
      this.#chunkReadAt = null;
      if (this.transcript.size > MAX_WAITING_EVENTS) await this.transcript.taken();
    }
    framer.endLine();

    const error = exitError(await this.#terminal.exit);
    // A failure to start is told once, by `start`.
    const ending = this.#phase === 'ready' ? error : 'stopped';
    this.#phase = 'ended';
    this.#protocol.turns.dropWaitingPrompts();
    this.#protocol.tasks.stopAll();
    const head = { ...this.#head, backgroundTasks: [] };
    for (const event of closingEvents(head, ending, this.#output.now())) this.#push(event);
    this.#protocol.control.close(error);
    this.transcript.close();
  }

  #push(event: AgentStreamEvent): void {
    const { model } = this.#head.configuration;
    this.#head = reduceHead(this.#head, event);
    this.transcript.push(event);
    if (this.#head.configuration.model !== model) void this.#reportContextLimit();
  }

  /** The limit that counts is the CLI's own, which can be well below the model's. */
  async #reportContextLimit(): Promise<void> {
    // Without `summary` the CLI makes dozens of API calls to count tokens.
    const response = await this.#protocol.control
      .request('get_context_usage', { detail: 'summary' })
      .catch(() => null);
    const contextLimit = ContextUsage.safeParse(response).data?.maxTokens;
    if (contextLimit && this.#phase === 'ready')
      this.#output.emit({ type: 'configuration', configuration: { contextLimit } }, null);
  }
}
