import type { AgentStreamEvent, ToolCallID, ToolDetail, ToolOutput } from '../model/index.ts';
import { MAX_LIVE_OUTPUT } from '../reducer/tool-calls.ts';
import type { EventOf } from '../session/event-body.ts';
import { diffOfChange } from '../tools/file-diff.ts';
import { withoutEscapes } from '../tools/plain-text.ts';
import { inputText, outputText } from '../tools/tool-text.ts';

export const PASSAGE_KINDS = ['prompt', 'reply', 'thinking', 'tool', 'output', 'diff'] as const;
export type PassageKind = (typeof PASSAGE_KINDS)[number];

/** Where a passage is in its turn. */
export interface PassagePlace {
  readonly kind: PassageKind;
  /** A tool call's id, or a message's. */
  readonly id: string;
  /** The block of that message. */
  readonly index?: number;
  /** The text is a tool's whole output, of which its event has only the start. */
  readonly isWhole?: boolean;
}

export const passageKey = ({ kind, id, index }: PassagePlace): string => `${kind} ${id} ${index ?? ''}`;

/** A stretch of text that a reader can get to see. */
export interface Passage extends PassagePlace {
  readonly text: string;
  readonly at: number;
  /** Sorts a turn's passages into reading order. */
  readonly order: readonly number[];
}

interface OpenMessage {
  readonly order: readonly number[];
  readonly blocks: Map<number, Passage>;
}

/** Takes the passages out of one turn's events, each once it is whole, and holds only those that are not. */
export class PassageReader {
  readonly #wholeOutput: (id: ToolCallID) => string | null;
  readonly #messages = new Map<string, OpenMessage>();
  readonly #calls = new Map<
    string,
    { order: readonly number[]; detail?: ToolDetail; live: string; hasChildren?: boolean }
  >();
  #count = 0;

  constructor(wholeOutput: (id: ToolCallID) => string | null) {
    this.#wholeOutput = wholeOutput;
  }

  /** What is still being written. */
  get unfinished(): Passage[] {
    return [...this.#messages.values()].flatMap(({ blocks }) => [...blocks.values()]);
  }

  read(event: AgentStreamEvent): Passage[] {
    return this.#passagesOf(event).filter(({ text }) => text !== '');
  }

  #passagesOf(event: AgentStreamEvent): Passage[] {
    const { at } = event;
    switch (event.type) {
      case 'userMessage':
        return event.input.flatMap((part, index) =>
          part.type === 'text'
            ? { kind: 'prompt', id: event.id, index, text: part.text, at, order: [this.#count++] }
            : [],
        );
      case 'messageStarted': {
        const parent = this.#calls.get(event.parentToolUseID ?? '');
        if (parent) parent.hasChildren = true;
        const order = parent ? [...parent.order, 1, this.#count++] : [this.#count++];
        this.#messages.set(event.id, { order, blocks: new Map() });
        return [];
      }
      case 'textDelta':
      case 'thinkingDelta':
      case 'blockReplaced':
        this.#write(event);
        return [];
      case 'blocksAbandoned': {
        const blocks = this.#messages.get(event.messageID)?.blocks;
        for (const index of blocks?.keys() ?? []) if (index >= event.fromIndex) blocks?.delete(index);
        return [];
      }
      case 'messageCompleted':
        return this.#finish(event.id);
      case 'sessionEnd':
        return [...this.#messages].flatMap(([id, { order }]) => (order.length === 1 ? this.#finish(id) : []));
      case 'toolCallStarted': {
        const order = this.#messages.get(event.messageID)?.order ?? [this.#count++];
        this.#calls.set(event.id, { order: [...order, event.index], live: '' });
        return [];
      }
      case 'toolCallInputReady': {
        const call = this.#calls.get(event.id);
        if (!call) return [];
        call.detail = event.detail;
        return [{ kind: 'tool', id: event.id, text: inputText(event), at, order: [...call.order, 0] }];
      }
      case 'toolCallOutput': {
        const call = this.#calls.get(event.id);
        if (call) call.live = (call.live + event.text).slice(-MAX_LIVE_OUTPUT);
        return [];
      }
      case 'toolCallCompleted':
        return this.#results(event, event.output);
      case 'toolCallFailed':
        return this.#results(event, event.error.output);
      default:
        return [];
    }
  }

  #write({
    type,
    messageID: id,
    index,
    text,
    at,
  }: EventOf<'textDelta' | 'thinkingDelta' | 'blockReplaced'>): void {
    const message = this.#messages.get(id);
    const kind = type === 'thinkingDelta' ? 'thinking' : 'reply';
    const block = message?.blocks.get(index) ?? {
      kind,
      id,
      index,
      at,
      text: '',
      order: [...(message?.order ?? []), index],
    };
    message?.blocks.set(index, { ...block, text: type === 'blockReplaced' ? text : block.text + text });
  }

  #finish(id: string): Passage[] {
    const blocks = [...(this.#messages.get(id)?.blocks.values() ?? [])];
    this.#messages.delete(id);
    return blocks;
  }

  #results({ id, at, type }: EventOf<'toolCallCompleted' | 'toolCallFailed'>, output: ToolOutput): Passage[] {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (!call) return [];
    const { detail, order, live } = call;
    const hunks = output.hunks ?? (detail?.type === 'edit' ? diffOfChange(detail.change, null) : []);
    const diff = hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))).join('\n');
    const whole = output.overflow ? this.#wholeOutput(id) : null;
    // A subagent's report is its last words over again.
    const isRepeat = detail?.type === 'subagent' && type === 'toolCallCompleted' && call.hasChildren;
    const text = isRepeat ? '' : withoutEscapes(whole ?? (outputText(output) || live));
    return [
      { kind: 'diff', id, text: diff, at, order: [...order, 2] },
      { kind: 'output', id, text, at, order: [...order, 3], ...(whole !== null && { isWhole: true }) },
    ];
  }
}

export function inReadingOrder({ order: a }: Passage, { order: b }: Passage): number {
  const index = a.findIndex((number, position) => number !== b[position]);
  return (a[index] ?? 0) - (b[index] ?? 0);
}
