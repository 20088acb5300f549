import type { SlashCommand } from '../../model/index.ts';
import { toSlashCommand } from '../common/offerings.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { AcpCalls } from './calls.ts';
import { retryReasonOf, statusInWords } from './errors.ts';
import type { SessionOptions } from './session-options.ts';
import type { ReplayedTurn } from './unknown-turns.ts';
import type { Retry, Update } from './wire.ts';

/** Turns an ACP agent's updates into events. */
export class Updates {
  /** The session's running total, if the agent gives one in dollars. */
  totalUSD: number | null = null;
  commands: SlashCommand[] = [];
  /** While a session loads, its history gathers here, by turn. */
  history: ReplayedTurn[] | null = null;
  /** The agent's id for the turn's last reply. */
  replyID: string | null = null;
  /** Since the last output. */
  failedRequests = 0;
  readonly #writer: TurnWriter;
  readonly #calls: AcpCalls;
  readonly #options: SessionOptions;
  readonly #offeringsChanged: () => void;
  readonly #now: () => number;
  readonly #compactions = new Set<string>();
  #messageID: string | undefined;

  constructor(
    writer: TurnWriter,
    calls: AcpCalls,
    options: SessionOptions,
    now: () => number,
    offeringsChanged: () => void,
  ) {
    this.#now = now;
    this.#writer = writer;
    this.#calls = calls;
    this.#options = options;
    this.#offeringsChanged = offeringsChanged;
  }

  take(update: Update): void {
    switch (update.sessionUpdate) {
      case 'user_message_chunk':
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
      case 'tool_call':
      case 'tool_call_update':
      case 'plan':
      case 'compaction_update':
        return this.history ? this.#remember(this.history, update) : this.#show(update);
      case 'available_commands_update':
        this.commands = update.availableCommands.map(({ input, ...command }) =>
          toSlashCommand({ ...command, argumentHint: input?.hint }),
        );
        return this.#offeringsChanged();
      case 'current_mode_update':
        this.#options.noteCurrent('mode', update.currentModeId);
        return this.#offeringsChanged();
      case 'config_option_update':
        this.#options.take(update);
        return this.#offeringsChanged();
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.totalUSD = update.cost.amount;
        // Zero comes after a request that did not finish.
        if (update.used > 0) this.#writer.emit({ type: 'contextUsage', usedTokens: update.used });
        if (update.size > 0)
          this.#writer.emit({ type: 'configuration', configuration: { contextLimit: update.size } });
        return;
      case 'notice':
        return this.#writer.notice({
          level: update.severity === 'info' ? 'info' : 'warning',
          text: [update.title, update.description].filter(Boolean).join('\n'),
        });
      case 'retry':
        return this.#retried(update);
    }
  }

  #retried({ attempt, maxAttempts, delayMs, cause }: Retry): void {
    if (!this.#writer.openID) return;
    const httpStatus = statusInWords(cause);
    const retryAt = delayMs === null ? null : this.#now() + delayMs;
    this.#writer.endBlock();
    this.#writer.emit({
      type: 'apiRetry',
      retry: { attempt, maxAttempts, retryAt, httpStatus, reason: retryReasonOf(httpStatus) },
    });
  }

  #compacted({ compactionId, status, error }: Extract<Update, { compactionId: string }>): void {
    if (status === 'failed')
      this.#writer.notice({ level: 'warning', text: `Compacting failed. ${error ?? ''}`.trim() });
    if (!this.#writer.openID || this.#compactions.has(compactionId)) return;
    this.#writer.emit({ type: 'activity', activity: status === 'in_progress' ? 'compacting' : 'waiting' });
    if (status !== 'completed') return;
    this.#compactions.add(compactionId);
    this.#writer.compacted('auto');
  }

  #remember(history: ReplayedTurn[], update: Update): void {
    const last = history.at(-1);
    if (update.sessionUpdate !== 'user_message_chunk') return void last?.updates.push(update);
    const text = update.isText ? update.content : '';
    if (last && update.messageId !== undefined && update.messageId === this.#messageID)
      last.prompt = [last.prompt, text].filter(Boolean).join('\n');
    else history.push({ prompt: text, updates: [] });
    this.#messageID = update.messageId;
  }

  #show(update: Update): void {
    const writer = this.#writer;
    this.failedRequests = 0;
    if (update.sessionUpdate === 'compaction_update') return this.#compacted(update);
    if (update.sessionUpdate === 'plan') return writer.emit({ type: 'plan', entries: update.entries });
    if ('toolCallId' in update) return writer.openID ? this.#calls.updated(update) : undefined;
    if (!('isText' in update) || update.sessionUpdate === 'user_message_chunk') return;
    // Nothing would end a turn that was opened for this.
    if (!writer.openID)
      return update.content.trim() ? writer.notice({ level: 'info', text: update.content }) : undefined;
    if (update.messageId !== this.#messageID) writer.endBlock();
    this.#messageID = update.messageId;
    if (update.sessionUpdate === 'agent_message_chunk') this.replyID = update.messageId ?? null;
    writer.write(update.sessionUpdate === 'agent_thought_chunk' ? 'thinking' : 'text', update.content);
  }
}
