import type { AssistantError, MessageID, StopReason, TokenUsage, TurnID } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { Output } from '../common/output.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import { toCitation } from './vocabulary.ts';
import type { Delta, ReplyBlock } from './wire/api.ts';

interface StreamedBlock {
  readonly type: ReplyBlock['type'];
  /** Its index in Parley's message, which differs from the API's in a continuation. */
  readonly index: number;
  /** The text that it goes on from, if the limit on tokens cut one short. */
  readonly start: string;
  text: string;
  readonly toolUseID: string | undefined;
}

/**
 * One assistant message. Each block comes as deltas, as a snapshot, or as both, and is shown once.
 * A text that the limit on tokens cuts short goes on in the API's next message, which is then part of this one.
 */
export class Reply {
  readonly id: MessageID;
  apiID: string;
  readonly turnID: TurnID;
  stopReason: StopReason | null = null;
  usage: TokenUsage | null = null;
  error: AssistantError | null = null;

  readonly #output: Output;
  readonly #tools: ToolCalls;
  readonly #awaitingSnapshot = new Map<number, StreamedBlock>();
  #openIndex: number | null = null;
  #nextIndex = 0;
  #isComplete = false;
  /** How many blocks came in earlier messages of the API. */
  #offset = 0;
  /** The last block, if it is a text. */
  #lastText: StreamedBlock | undefined;
  /** The text that was cut short, and the API's index of the block that goes on with it. */
  #cut: { readonly block: StreamedBlock; continuedAt?: number } | undefined;

  constructor(ids: Pick<Reply, 'id' | 'apiID' | 'turnID'>, output: Output, tools: ToolCalls) {
    this.id = ids.id;
    this.apiID = ids.apiID;
    this.turnID = ids.turnID;
    this.#output = output;
    this.#tools = tools;
  }

  get awaitsContinuation(): boolean {
    return !this.#isComplete && this.stopReason === 'maxTokens' && this.#lastText !== undefined;
  }

  continueAs(apiID: string): void {
    this.apiID = apiID;
    this.stopReason = this.usage = this.#openIndex = null;
    this.#offset += this.#nextIndex;
    this.#nextIndex = 0;
    this.#awaitingSnapshot.clear();
    this.#cut = this.#lastText && { block: this.#lastText };
  }

  startBlock(apiIndex: number, block: ReplyBlock): void {
    const cut = this.#cut?.continuedAt === undefined && !isThinking(block) ? this.#cut : undefined;
    if (cut) cut.continuedAt = apiIndex;
    const earlier = block.type === 'text' ? cut?.block : undefined;
    const index = earlier?.index ?? this.#offset + apiIndex;
    const streamed = {
      type: block.type,
      index,
      start: earlier ? earlier.start + earlier.text : '',
      text: '',
      toolUseID: block.type === 'tool_use' ? block.id : undefined,
    };
    this.#awaitingSnapshot.set(apiIndex, streamed);
    this.#lastText = block.type === 'text' ? streamed : undefined;
    this.#openIndex = apiIndex;
    this.#nextIndex = Math.max(this.#nextIndex, apiIndex + 1);
    if (isThinking(block)) this.#emit({ type: 'thinkingStarted', messageID: this.id, index });
    if (block.type === 'tool_use') this.#tools.start(block, this, index);
    this.#append(apiIndex, textOf(block));
  }

  delta(index: number, delta: Delta): void {
    if (delta.type === 'text_delta') this.#append(index, delta.text);
    else if (delta.type === 'thinking_delta') this.#append(index, delta.thinking);
    else if (delta.type === 'input_json_delta')
      this.#tools.inputGrew(this.#awaitingSnapshot.get(index)?.toolUseID, delta.partial_json);
  }

  stopBlock(index: number): void {
    const block = this.#awaitingSnapshot.get(index);
    if (block && isThinking(block))
      this.#emit({ type: 'thinkingEnded', messageID: this.id, index: block.index, durationMs: null });
    this.#openIndex = null;
  }

  /** Returns the index of the block, which a snapshot does not carry. */
  snapshot(block: ReplyBlock, thinkingMs: number | null): number {
    let apiIndex = this.#streamedIndexOf(block);
    if (apiIndex === undefined) this.startBlock((apiIndex = this.#nextIndex), block);

    const streamed = this.#awaitingSnapshot.get(apiIndex);
    const { index = apiIndex, start = '', text: shown = '' } = streamed ?? {};
    const text = textOf(block);
    if (text.startsWith(shown)) this.#append(apiIndex, text.slice(shown.length));
    else this.#emit({ type: 'blockReplaced', messageID: this.id, index, text: start + text });
    if (streamed) streamed.text = text;
    this.#awaitingSnapshot.delete(apiIndex);

    if (isThinking(block))
      this.#emit({ type: 'thinkingEnded', messageID: this.id, index, durationMs: thinkingMs });
    if (block.type === 'tool_use') this.#tools.inputReady(block, this, index);
    for (const citation of block.type === 'text' ? (block.citations ?? []) : []) {
      this.#emit({ type: 'citation', messageID: this.id, index, citation: toCitation(citation) });
      this.#lastText = undefined;
    }
    return this.#offset + apiIndex;
  }

  /** Drops the blocks of the API's latest message from an index on. */
  abandonLatest(apiIndex: number): void {
    this.abandon(this.#offset + apiIndex);
  }

  /** Takes an index that `snapshot` returned. */
  abandon(fromIndex: number): void {
    if (fromIndex >= this.#offset + this.#nextIndex) return;
    for (const apiIndex of this.#awaitingSnapshot.keys())
      if (this.#offset + apiIndex >= fromIndex) this.#awaitingSnapshot.delete(apiIndex);
    const { block, continuedAt = -1 } = this.#cut ?? {};
    this.#lastText = undefined;
    if (block && block.index < fromIndex && (continuedAt === -1 || this.#offset + continuedAt >= fromIndex)) {
      // The cut text is as it was, and the CLI's next attempt goes on from it.
      this.#emit({
        type: 'blockReplaced',
        messageID: this.id,
        index: block.index,
        text: block.start + block.text,
      });
      [this.#lastText, this.stopReason] = [block, 'maxTokens'];
    }
    this.#emit({ type: 'blocksAbandoned', messageID: this.id, fromIndex });
  }

  complete(): void {
    if (this.#isComplete) return;
    this.#isComplete = true;
    this.#emit({
      type: 'messageCompleted',
      id: this.id,
      stopReason: this.stopReason,
      usage: this.usage,
      error: this.error,
    });
  }

  #streamedIndexOf({ type }: ReplyBlock): number | undefined {
    if (this.#openIndex !== null && this.#awaitingSnapshot.get(this.#openIndex)?.type === type)
      return this.#openIndex;
    return [...this.#awaitingSnapshot].find(([, block]) => block.type === type)?.[0];
  }

  #append(apiIndex: number, text: string): void {
    const block = this.#awaitingSnapshot.get(apiIndex);
    if (!block || text === '') return;
    block.text += text;
    const { index } = block;
    this.#emit({ type: isThinking(block) ? 'thinkingDelta' : 'textDelta', messageID: this.id, index, text });
  }

  #emit(event: EventBody): void {
    this.#output.emit(event, this.turnID);
  }
}

export const isThinking = ({ type }: Pick<ReplyBlock, 'type'>): boolean =>
  type === 'thinking' || type === 'redacted_thinking';

export function textOf(block: ReplyBlock): string {
  if (block.type === 'text') return block.text;
  return block.type === 'thinking' ? block.thinking : '';
}
