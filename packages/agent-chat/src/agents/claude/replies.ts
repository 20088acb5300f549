import { MessageID } from '../../model/index.ts';
import { totalTokens } from '../../tools/usage.ts';
import type { Output } from '../common/output.ts';
import { Reply, textOf } from './reply.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import type { Turns } from './turns.ts';
import { toError, toStopReason, toUsage } from './vocabulary.ts';
import type { LineOf } from './wire/line.ts';

type ReplyLine = LineOf<'assistant' | 'stream_event'>;

/** The model name on messages that the CLI writes itself. */
export const SYNTHETIC_MODEL = '<synthetic>';

/** Routes stream events and snapshots to the message that each belongs to. */
export class Replies {
  readonly #output: Output;
  readonly #turns: Turns;
  readonly #tools: ToolCalls;
  /** The latest message of the main agent (under null) and of each subagent (under its tool call's id). */
  readonly #latest = new Map<string | null, Reply>();
  /** Where this turn's snapshots went, in case a later one supersedes them. */
  readonly #snapshots = new Map<string, { reply: Reply; index: number }>();

  constructor(output: Output, turns: Turns, tools: ToolCalls) {
    this.#output = output;
    this.#turns = turns;
    this.#tools = tools;
  }

  /** Returns false for an event that belongs to no message. */
  streamEvent(line: LineOf<'stream_event'>): boolean {
    const { event } = line;
    if (event.type === 'ping') return true;
    if (event.type === 'message_start') {
      this.#start(line, event.message).usage = toUsage(event.message.usage ?? {});
      return true;
    }

    const reply = this.#latest.get(line.parent_tool_use_id ?? null);
    if (!reply) return false;
    switch (event.type) {
      case 'content_block_delta':
        reply.delta(event.index, event.delta);
        break;
      case 'content_block_start':
        reply.startBlock(event.index, event.content_block);
        break;
      case 'content_block_stop':
        reply.stopBlock(event.index);
        break;
      case 'message_delta':
        if (event.delta.stop_reason) reply.stopReason = toStopReason(event.delta.stop_reason);
        if (event.usage) reply.usage = toUsage(event.usage, reply.usage);
        break;
      case 'message_stop':
        if (line.abandoned_blocks?.api_message_id === reply.apiID)
          reply.abandonLatest(line.abandoned_blocks.from_block_index);
        if (!reply.awaitsContinuation) reply.complete();
        if (!line.parent_tool_use_id) this.#reportContext(reply);
        break;
    }
    return true;
  }

  snapshot(line: LineOf<'assistant'>): void {
    const { message } = line;
    for (const uuid of line.supersedes ?? []) {
      const superseded = this.#snapshots.get(uuid);
      superseded?.reply.abandon(superseded.index);
    }

    const latest = this.#latest.get(line.parent_tool_use_id ?? null);
    const reply = latest?.apiID === message.id ? latest : this.#start(line, message);
    reply.usage ??= message.usage ? toUsage(message.usage) : null;
    if (message.stop_reason) reply.stopReason = toStopReason(message.stop_reason);
    if (line.aborted) reply.stopReason = 'cancelled';

    // An API failure comes dressed as a reply. Its text is not the model's.
    if (line.error)
      reply.error = toError(line.error, message.content.map(textOf).join('\n'), line.api_error_status);
    for (const block of line.error ? [] : message.content) {
      const index = reply.snapshot(block, line.thinking_duration_ms ?? null);
      if (line.uuid && !this.#snapshots.has(line.uuid)) this.#snapshots.set(line.uuid, { reply, index });
    }
    if (!line.parent_tool_use_id) this.#turns.replied(line.uuid, reply.error);
    if (message.model === SYNTHETIC_MODEL) reply.complete();
  }

  /** Ends the last message of a subagent or, given null, of the main agent's turn. */
  finish(parentToolUseID: string | null): void {
    this.#latest.get(parentToolUseID)?.complete();
    this.#latest.delete(parentToolUseID);
    if (parentToolUseID === null) this.#snapshots.clear();
  }

  #start(line: ReplyLine, message: { id: string; model?: string | undefined }): Reply {
    const key = line.parent_tool_use_id ?? null;
    const parent = key === null ? undefined : this.#tools.find(key);
    const turnID = parent?.turnID ?? this.#turns.ensureOpen();
    const isSynthetic = message.model === SYNTHETIC_MODEL;
    const latest = this.#latest.get(key);
    if (latest?.awaitsContinuation && latest.turnID === turnID && !isSynthetic) {
      latest.continueAs(message.id);
      return latest;
    }

    // A gateway may repeat the API's message ids; the CLI never repeats a line's uuid.
    const id = MessageID.parse(line.uuid ?? this.#output.newID());
    const reply = new Reply({ id, apiID: message.id, turnID }, this.#output, this.#tools);
    latest?.complete();
    this.#latest.set(key, reply);

    const model = isSynthetic ? null : (message.model ?? null);
    this.#output.emit(
      {
        type: 'messageStarted',
        id,
        role: isSynthetic ? 'system' : 'assistant',
        model,
        parentToolUseID: parent?.id ?? null,
      },
      turnID,
    );
    return reply;
  }

  #reportContext({ usage, turnID }: Reply): void {
    const usedTokens = usage ? totalTokens(usage) : 0;
    if (usedTokens > 0) this.#output.emit({ type: 'contextUsage', usedTokens }, turnID);
  }
}
