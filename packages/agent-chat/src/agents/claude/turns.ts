import {
  type AgentInput,
  type AssistantError,
  MessageID,
  type Notice,
  type SessionResult,
  TurnID,
} from '../../model/index.ts';
import { unreportedResult } from '../../reducer/closing-events.ts';
import type { Output } from '../common/output.ts';
import { toTurnUsage } from './vocabulary.ts';
import type { LineOf } from './wire/line.ts';

const TOO_MUCH_SENT = new Set<string | undefined>(['prompt_too_long', 'blocking_limit', 'image_error']);

interface OpenTurn {
  readonly id: TurnID;
  /** The prompt that opened the turn, until the CLI takes it up. */
  unstartedPromptID: string | null;
  error: AssistantError | null;
  agentMessageID: string | null;
}

/** Knows which turn is open. The user's prompt opens one at once; the CLI also opens them by itself. */
export class Turns {
  readonly #output: Output;
  #open: OpenTurn | null = null;
  #lastID: TurnID | null = null;
  /** Prompts sent during a turn. The CLI decides whether they join it or begin the next. */
  readonly #waitingPrompts = new Map<string, readonly AgentInput[]>();
  #earlyNotices: Notice[] = [];
  #lastTotalUSD = 0;
  #unreportedUSD: number | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  get openID(): TurnID | null {
    return this.#open?.id ?? null;
  }

  ensureOpen(): TurnID {
    return (this.#open ?? this.#start('agent', this.#output.newID())).id;
  }

  promptSent(id: string, input: readonly AgentInput[]): void {
    if (this.#open) this.#waitingPrompts.set(id, input);
    else this.#showPrompt(id, input).unstartedPromptID = id;
  }

  /** For a capture, where only the CLI's echo tells of a prompt. */
  promptEchoed(id: string, input: readonly AgentInput[]): void {
    this.#showPrompt(id, input);
  }

  promptChanged({ command_uuid: id, state }: LineOf<'command_lifecycle'>): void {
    if (state === 'queued') return;
    const waiting = this.#waitingPrompts.get(id);
    this.#waitingPrompts.delete(id);
    if (waiting && state === 'started') this.#showPrompt(id, waiting);
    else if (waiting) this.#output.emit({ type: 'promptUnread', id, input: waiting }, null);
    if (this.#open?.unstartedPromptID !== id) return;
    this.#open.unstartedPromptID = null;
    if (state === 'cancelled') this.#end(unreportedResult('stopped'));
  }

  /** For a process that is going away. */
  dropWaitingPrompts(): void {
    for (const [id, input] of this.#waitingPrompts)
      this.#output.emit({ type: 'promptUnread', id, input }, null);
    this.#waitingPrompts.clear();
  }

  replied(agentMessageID: string | undefined, error: AssistantError | null): void {
    if (this.#open) Object.assign(this.#open, { error, agentMessageID: agentMessageID ?? null });
  }

  notice(notice: Notice): void {
    const turnID = this.openID ?? this.#lastID;
    if (turnID) this.#output.emit({ type: 'notice', notice }, turnID);
    else this.#earlyNotices.push(notice);
  }

  result(line: LineOf<'result'>): void {
    this.#countCost(line);
    // A turn that the CLI began by itself crossed with our prompt, whose answer is still to come.
    if (line.origin && this.#open?.unstartedPromptID) return;
    if (!this.#open && !line.is_error) return;

    const isStopped = line.terminal_reason?.startsWith('aborted') ?? false;
    // Beside `errors`, `result` is only the model's last reply.
    const message = line.errors?.join('\n') || line.result || 'The turn failed, and no reason was given.';
    const kind = TOO_MUCH_SENT.has(line.terminal_reason) ? 'badRequest' : 'other';
    const error: AssistantError | null =
      line.is_error && !isStopped ? (this.#open?.error ?? { kind, message }) : null;
    this.#end({
      outcome: error ? 'failed' : isStopped ? 'stopped' : 'completed',
      error,
      totalCostUSD: line.total_cost_usd ?? null,
      turnCostUSD: this.#unreportedUSD,
      usage: toTurnUsage(line),
      agentMessageID: this.#open?.agentMessageID ?? null,
    });
    this.#unreportedUSD = null;
  }

  /** The total is cumulative, carries over on resume and starts again on `/clear`, so a difference is only the fallback. */
  #countCost({ total_cost_usd: total, model_usage_since_last_result: models }: LineOf<'result'>): void {
    if (total === undefined) return;
    const difference = total >= this.#lastTotalUSD ? total - this.#lastTotalUSD : total;
    const cost = models ? Object.values(models).reduce((sum, { costUSD }) => sum + costUSD, 0) : difference;
    this.#unreportedUSD = (this.#unreportedUSD ?? 0) + cost;
    this.#lastTotalUSD = total;
  }

  #showPrompt(id: string, input: readonly AgentInput[]): OpenTurn {
    const turn = this.#open ?? this.#start('user', id);
    this.#output.emit({ type: 'userMessage', id: MessageID.parse(id), input }, turn.id);
    for (const notice of this.#earlyNotices.splice(0)) this.notice(notice);
    return turn;
  }

  #start(origin: 'user' | 'agent', rawID: string): OpenTurn {
    const id = TurnID.parse(rawID);
    this.#output.emit({ type: 'turnStarted', parentID: this.#lastID, origin }, id);
    this.#lastID = id;
    return (this.#open = { id, unstartedPromptID: null, error: null, agentMessageID: null });
  }

  #end(result: SessionResult): void {
    this.#output.emit({ type: 'sessionEnd', result }, this.ensureOpen());
    this.#open = null;
  }
}
