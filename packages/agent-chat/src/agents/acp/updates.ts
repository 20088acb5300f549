import type { SlashCommand } from '../../model/index.ts';
import { toSlashCommand } from '../common/offerings.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { AcpCalls } from './calls.ts';
import type { SessionOptions } from './session-options.ts';
import type { Update } from './wire.ts';

/** Turns an ACP agent's updates into events. */
export class Updates {
  /** The session's running total, if the agent gives one in dollars. */
  totalUSD: number | null = null;
  commands: SlashCommand[] = [];
  /** While a session loads, its history gathers here, by turn. */
  history: { prompt: string; updates: Update[] }[] | null = null;
  readonly #writer: TurnWriter;
  readonly #calls: AcpCalls;
  readonly #options: SessionOptions;
  readonly #offeringsChanged: () => void;
  #messageID: string | undefined;

  constructor(writer: TurnWriter, calls: AcpCalls, options: SessionOptions, offeringsChanged: () => void) {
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
      case 'session_info_update':
        return;
    }
  }

  #remember(history: NonNullable<Updates['history']>, update: Update): void {
    const last = history.at(-1);
    if (update.sessionUpdate !== 'user_message_chunk') return void last?.updates.push(update);
    if (last && update.messageId !== undefined && update.messageId === this.#messageID)
      last.prompt += `\n${update.content}`;
    else history.push({ prompt: update.content, updates: [] });
    this.#messageID = update.messageId;
  }

  #show(update: Update): void {
    const writer = this.#writer;
    if (update.sessionUpdate === 'plan') return writer.emit({ type: 'plan', entries: update.entries });
    if ('toolCallId' in update) return writer.openID ? this.#calls.updated(update) : undefined;
    if (!('content' in update) || update.sessionUpdate === 'user_message_chunk') return;
    // Nothing would end a turn that was opened for this.
    if (!writer.openID)
      return update.content.trim() ? writer.notice({ level: 'info', text: update.content }) : undefined;
    if (update.messageId !== this.#messageID) writer.endBlock();
    this.#messageID = update.messageId;
    writer.write(update.sessionUpdate === 'agent_thought_chunk' ? 'thinking' : 'text', update.content);
  }
}
