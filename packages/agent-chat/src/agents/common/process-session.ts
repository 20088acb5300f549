import type {
  AgentChatStatus,
  AgentInput,
  AgentKind,
  AgentStreamEvent,
  ApprovalDecision,
  ApprovalRequest,
  AssistantError,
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
import type { TerminalExit, TerminalSession } from '../../session/terminal-session.ts';
import type { AgentProfile } from '../agent-definition.ts';
import type { Driver, DriverHost } from './driver.ts';

/** Reading pauses while this many events wait for a slow reader. */
const MAX_WAITING_EVENTS = 10_000;

export const refusal = (message: string): AgentError => new AgentError({ kind: 'refused', message });

/** One long-lived process that speaks in lines. All that differs between agents is the driver's. */
export class ProcessSession implements AgentChatSession {
  readonly id: SessionID;
  readonly kind: AgentKind;
  readonly transcript = new EventQueue();
  readonly #name: string;
  readonly #terminal: TerminalSession;
  readonly #host: DriverHost;
  readonly #createDriver: () => Promise<Driver>;
  /** Set once it has started. */
  #driver: Driver | null = null;
  #head = EMPTY_HEAD;
  /** Lines that were read together share one look at the clock. */
  #chunkReadAt: number | null = null;
  #phase: 'starting' | 'ready' | 'terminating' | 'ended' = 'starting';
  #reading: Promise<void> | null = null;

  constructor(
    id: SessionID,
    { kind, name }: AgentProfile,
    terminal: TerminalSession,
    environment: SessionEnvironment,
    createDriver: (host: DriverHost) => Promise<Driver>,
  ) {
    this.id = id;
    this.kind = kind;
    this.#name = name;
    this.#terminal = terminal;
    this.#host = {
      ...environment,
      head: () => this.#head,
      emit: (body, turnID) =>
        this.#push(Object.assign(body, { at: this.#chunkReadAt ?? environment.now(), turnID })),
      write: (message) => terminal.write(`${JSON.stringify(message)}\n`),
    };
    this.#createDriver = () => createDriver(this.#host);
  }

  get status(): AgentChatStatus {
    return this.#head.status;
  }

  async start(): Promise<void> {
    const loading = this.#createDriver();
    this.#reading = loading.then(
      (driver) => this.#read(driver),
      () => this.transcript.close(),
    );
    const [driver] = await Promise.all([loading, this.#terminal.start()]);
    const events = await driver.start();
    if (this.#phase !== 'starting') return;
    this.#driver = driver;
    this.#phase = 'ready';
    for (const event of [{ type: 'agentStarted' as const }, ...events]) this.#host.emit(event, null);
  }

  async send(...input: AgentInput[]): Promise<void> {
    await this.#readyDriver.send(input);
  }

  async steer(...input: AgentInput[]): Promise<void> {
    const driver = this.#readyDriver;
    if (!this.#head.openTurn) return driver.send(input);
    if (!driver.steer) throw refusal(`${this.#name} takes no message during a turn.`);
    await driver.steer(input);
  }

  async stopTask(id: string): Promise<void> {
    await this.#driver?.stopTask?.(id);
  }

  async interrupt(): Promise<void> {
    if (this.#head.openTurn) await this.#driver?.interrupt();
    else await Promise.all(this.#head.backgroundTasks.map(({ id }) => this.stopTask(id)));
  }

  async approve(request: ApprovalRequest, decision: ApprovalDecision): Promise<void> {
    if (this.#phase === 'ready') this.#driver?.decide(request.id, decision);
  }

  async configure(options: ChatOptions): Promise<void> {
    await this.#readyDriver.configure(options);
    this.#host.emit({ type: 'configuration', configuration: options }, null);
  }

  async terminate(): Promise<void> {
    if (this.#phase !== 'ended') this.#phase = 'terminating';
    await this.#terminal.terminate();
    await this.#reading;
  }

  get #readyDriver(): Driver {
    if (this.#phase !== 'ready' || !this.#driver) throw refusal(`${this.#name} is not running.`);
    return this.#driver;
  }

  async #read(driver: Driver): Promise<void> {
    const framer = new LineFramer(driver.lines);
    if (driver.stderrLine) {
      const log = new LineFramer({ line: (text) => driver.stderrLine?.(text), lineTooLong() {} });
      this.#terminal.onStderr?.((bytes) => log.push(bytes));
    }
    for await (const chunk of this.#terminal.rawStdout) {
      this.#chunkReadAt = this.#host.now();
      framer.push(chunk);
      this.#chunkReadAt = null;
      if (this.transcript.size > MAX_WAITING_EVENTS) await this.transcript.taken();
    }
    framer.endLine();

    const error = this.#explain(driver, await this.#terminal.exit);
    // A failure to start is told once, by `start`.
    const ending = this.#phase === 'ready' ? error : 'stopped';
    driver.closed(error);
    for (const event of closingEvents(this.#head, ending, this.#host.now())) this.#push(event);
    this.#phase = 'ended';
    this.transcript.close();
  }

  #explain(driver: Driver, exit: TerminalExit): AssistantError {
    const how = exit.signal ? `was killed by ${exit.signal}` : `exited with code ${exit.exitCode}`;
    return {
      kind: 'crashed',
      message: `${this.#name} ${how}.`,
      ...(exit.stderrTail && { detail: exit.stderrTail }),
      ...driver.explainExit?.(exit),
    };
  }

  #push(event: AgentStreamEvent): void {
    // What waited for the process fails after its end has been told.
    if (this.#phase === 'ended') return;
    this.#head = reduceHead(this.#head, event);
    this.transcript.push(event);
  }
}
