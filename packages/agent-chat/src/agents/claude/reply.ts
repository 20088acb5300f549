import type { AssistantError, MessageID, StopReason, TokenUsage, TurnID } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { Output } from '../common/output.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import { toCitation } from './vocabulary.ts';
import type { Delta, ReplyBlock } from './wire/api.ts';

interface StreamedBlock {
  readonly type: ReplyBlock['type'];
  text: string;
  readonly toolUseID: string | undefined;
}

/** One assistant message. Each block comes as deltas, as a snapshot, or as both, and is shown once. */
export class Reply {
  readonly id: MessageID;
  readonly apiID: string;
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

  constructor(ids: Pick<Reply, 'id' | 'apiID' | 'turnID'>, output: Output, tools: ToolCalls) {
    this.id = ids.id;
    this.apiID = ids.apiID;
    this.turnID = ids.turnID;
    this.#output = output;
    this.#tools = tools;
  }

  startBlock(index: number, block: ReplyBlock): void {
    this.#awaitingSnapshot.set(index, {
      type: block.type,
      text: '',
      toolUseID: block.type === 'tool_use' ? block.id : undefined,
    });
    this.#openIndex = index;
    this.#nextIndex = Math.max(this.#nextIndex, index + 1);
    if (isThinking(block)) this.#emit({ type: 'thinkingStarted', messageID: this.id, index });
    if (block.type === 'tool_use') this.#tools.start(block, this, index);
    this.#append(index, textOf(block));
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
      this.#emit({ type: 'thinkingEnded', messageID: this.id, index, durationMs: null });
    this.#openIndex = null;
  }

  /** Returns the index of the block, which a snapshot does not carry. */
  snapshot(block: ReplyBlock, thinkingMs: number | null): number {
    let index = this.#streamedIndexOf(block);
    if (index === undefined) this.startBlock((index = this.#nextIndex), block);

    const shown = this.#awaitingSnapshot.get(index)?.text ?? '';
    const text = textOf(block);
    if (text.startsWith(shown)) this.#append(index, text.slice(shown.length));
    else this.#emit({ type: 'blockReplaced', messageID: this.id, index, text });
    this.#awaitingSnapshot.delete(index);

    if (isThinking(block))
      this.#emit({ type: 'thinkingEnded', messageID: this.id, index, durationMs: thinkingMs });
    if (block.type === 'tool_use') this.#tools.inputReady(block, this, index);
    for (const citation of block.type === 'text' ? (block.citations ?? []) : []) {
      this.#emit({ type: 'citation', messageID: this.id, index, citation: toCitation(citation) });
    }
    return index;
  }

  abandon(fromIndex: number): void {
    if (fromIndex >= this.#nextIndex) return;
    for (const index of this.#awaitingSnapshot.keys())
      if (index >= fromIndex) this.#awaitingSnapshot.delete(index);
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

  #append(index: number, text: string): void {
    const block = this.#awaitingSnapshot.get(index);
    if (!block || text === '') return;
    block.text += text;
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
