import { z } from 'zod';
import type {
  AgentChatStatus,
  AgentInput,
  AgentStreamEvent,
  ApprovalDecision,
  ApprovalRequest,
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
import type { Output } from './output.ts';
import { PROFILE } from './profile.ts';
import { promptLine } from './prompt.ts';
import { ClaudeProtocol } from './protocol.ts';
import { optional } from './wire/tagged.ts';

/** Reading pauses while this many events wait for a slow reader. */
const MAX_WAITING_EVENTS = 10_000;

const Initialized = z
  .object({
    account: optional(z.object({ subscriptionType: optional(z.string()) })),
  })
  .catch({});

/** One long-lived Claude Code process, speaking stream-json. */
export class ClaudeSession implements AgentChatSession {
  readonly id: SessionID;
  readonly kind = PROFILE.kind;
  readonly transcript = new EventQueue();

  readonly #terminal: TerminalSession;
  readonly #output: Output;
  readonly #protocol: ClaudeProtocol;
  #head = EMPTY_HEAD;
  #phase: 'starting' | 'ready' | 'terminating' | 'ended' = 'starting';
  #reading: Promise<void> | null = null;

  constructor(id: SessionID, terminal: TerminalSession, environment: SessionEnvironment) {
    this.id = id;
    this.#terminal = terminal;
    this.#output = {
      ...environment,
      emit: (body, turnID) => this.#push(Object.assign(body, { at: environment.now(), turnID })),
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
    const { account } = Initialized.parse(await this.#protocol.control.request('initialize'));
    if (this.#phase !== 'starting') return;
    this.#phase = 'ready';
    const billing = account?.subscriptionType ? 'subscription' : 'metered';
    this.#output.emit({ type: 'agentStarted' }, null);
    this.#output.emit(
      {
        type: 'configuration',
        configuration: { billing, hasScheduledWork: false },
      },
      null,
    );
  }

  async send(...input: AgentInput[]): Promise<void> {
    if (this.#phase !== 'ready')
      throw new AgentError({ kind: 'refused', message: `${PROFILE.name} is not running.` });
    const id = this.#output.newID();
    this.#output.write(promptLine(id, input));
    this.#protocol.turns.promptSent(id, input);
  }

  async interrupt(): Promise<void> {
    const { control } = this.#protocol;
    // `cancel_queued` also catches a prompt that the CLI has not taken up yet.
    if (this.#head.openTurn) await control.request('interrupt', { cancel_queued: true });
    else
      await Promise.all(
        this.#head.backgroundTasks.map(({ id }) => control.request('stop_task', { task_id: id })),
      );
  }

  async approve(request: ApprovalRequest, decision: ApprovalDecision): Promise<void> {
    if (this.#phase === 'ready') this.#protocol.approvals.decide(request.id, decision);
  }

  async setPermissionMode(mode: string): Promise<void> {
    await this.#protocol.control.request('set_permission_mode', { mode });
  }

  async terminate(): Promise<void> {
    if (this.#phase !== 'ended') this.#phase = 'terminating';
    await this.#terminal.terminate();
    await this.#reading;
  }

  async #read(): Promise<void> {
    const framer = new LineFramer(this.#protocol);
    for await (const chunk of this.#terminal.rawStdout) {
      framer.push(chunk);
      if (this.transcript.size > MAX_WAITING_EVENTS) await this.transcript.taken();
    }
    framer.endLine();

    const error = exitError(await this.#terminal.exit);
    // A failure to start is told once, by `start`.
    const ending = this.#phase === 'ready' ? error : 'stopped';
    this.#phase = 'ended';
    this.#protocol.turns.showWaitingPrompts();
    this.#protocol.tasks.stopAll();
    const head = { ...this.#head, backgroundTasks: [] };
    for (const event of closingEvents(head, ending, this.#output.now())) this.#push(event);
    this.#protocol.control.close(error);
    this.transcript.close();
  }

  #push(event: AgentStreamEvent): void {
    this.#head = reduceHead(this.#head, event);
    this.transcript.push(event);
  }
}
