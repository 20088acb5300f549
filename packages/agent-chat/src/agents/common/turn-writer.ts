import type {
  AgentInput,
  AssistantError,
  CompactTrigger,
  JSONValue,
  Notice,
  SessionInitInfo,
  SessionResult,
  ToolDetail,
  ToolFailure,
  ToolKind,
  ToolOutput,
} from '../../model/index.ts';
import { MessageID, ToolCallID, TurnID } from '../../model/index.ts';
import { unreportedResult } from '../../reducer/closing-events.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { Output } from './output.ts';

type BlockKind = 'text' | 'thinking';

interface Block {
  readonly kind: BlockKind;
  readonly place: { readonly messageID: MessageID; readonly index: number };
  text: string;
}

export interface WrittenCall {
  readonly id: ToolCallID;
  readonly turnID: TurnID;
}

export interface CallRequest {
  readonly name: string;
  readonly kind: ToolKind;
  readonly input: JSONValue;
  readonly detail: ToolDetail;
}

/** Makes turns, messages and blocks for a protocol that marks off fewer of them than the transcript does. */
export class TurnWriter {
  readonly #output: Output;
  readonly #info: () => SessionInitInfo;
  #open: { readonly id: TurnID; readonly isImported: boolean } | null = null;
  /** Set while this writes a subagent's steps. */
  #parentCallID: ToolCallID | null = null;
  #lastID: TurnID | null = null;
  #message: {
    readonly id: MessageID;
    blockCount: number;
    readonly running: Set<ToolCallID>;
    hasCalls: boolean;
    hasText: boolean;
  } | null = null;
  #lastBlock: Block | null = null;
  readonly #blocks = new Map<string, Block>();
  readonly #earlyNotices: Notice[] = [];

  constructor(output: Output, info: () => SessionInitInfo) {
    this.#output = output;
    this.#info = info;
  }

  get openID(): TurnID | null {
    return this.#open?.id ?? null;
  }

  emit(event: EventBody): void {
    this.#output.emit(event, this.openID);
  }

  /** With no input, the agent began it. An imported turn happened elsewhere, and is being replayed. */
  begin(input: readonly AgentInput[] | null, isImported = false): TurnID {
    const id = TurnID.parse(this.#output.newID());
    this.#open = { id, isImported };
    this.emit({ type: 'turnStarted', parentID: this.#lastID, origin: input ? 'user' : 'agent', isImported });
    this.#lastID = id;
    if (input) this.prompt(input);
    this.emit({ type: 'sessionInit', info: this.#info(), isImported });
    for (const notice of this.#earlyNotices.splice(0)) this.notice(notice);
    return id;
  }

  /** A writer for a subagent, to be opened with `beginUnder`. */
  branch(): TurnWriter {
    return new TurnWriter(this.#output, this.#info);
  }

  /** All that is written until `end` goes under that call, in the call's turn. */
  beginUnder({ id, turnID }: WrittenCall): void {
    this.#open = { id: turnID, isImported: false };
    this.#parentCallID = id;
  }

  prompt(input: readonly AgentInput[]): void {
    this.#endMessage();
    this.emit({ type: 'userMessage', id: MessageID.parse(this.#output.newID()), input });
  }

  /** Adds to the block of that key or, with no key, to the last one. */
  write(kind: BlockKind, text: string, key?: string): void {
    if (text === '') return;
    const known = key === undefined ? this.#lastBlock : this.#blocks.get(key);
    const block = known?.kind === kind ? known : this.#startBlock(kind, key);
    if (key !== undefined) block.text += text;
    this.emit({ type: kind === 'text' ? 'textDelta' : 'thinkingDelta', ...block.place, text });
  }

  /** Brings a block to its final text, however much of that has been written. */
  finish(kind: BlockKind, text: string, key: string): void {
    const block = this.#blocks.get(key);
    if (!block || text.startsWith(block.text)) this.write(kind, text.slice(block?.text.length), key);
    else if (text) this.emit({ type: 'blockReplaced', ...block.place, text });
    if (this.#blocks.get(key) === this.#lastBlock) this.endBlock();
    this.#blocks.delete(key);
  }

  hasWritten(key: string): boolean {
    return this.#blocks.has(key);
  }

  endBlock(): void {
    if (this.#lastBlock?.kind === 'thinking')
      this.emit({ type: 'thinkingEnded', ...this.#lastBlock.place, durationMs: null });
    this.#lastBlock = null;
  }

  startCall(name: string, kind: ToolKind): WrittenCall {
    const place = this.#nextPlace(this.#message?.running.size === 0);
    const id = ToolCallID.parse(`${place.messageID}/${place.index}`);
    if (this.#message) this.#message.hasCalls = true;
    this.#message?.running.add(id);
    this.emit({ type: 'toolCallStarted', ...place, id, name, kind });
    return { id, turnID: this.openID ?? this.begin(null) };
  }

  addCall(request: CallRequest): WrittenCall {
    const call = this.startCall(request.name, request.kind);
    this.describeCall(call, request);
    return call;
  }

  describeCall({ id, turnID }: WrittenCall, { input, detail }: Pick<CallRequest, 'input' | 'detail'>): void {
    this.#output.emit({ type: 'toolCallInputReady', id, input, detail }, turnID);
  }

  endCall({ id, turnID }: WrittenCall, output: ToolOutput, failure?: Omit<ToolFailure, 'output'>): void {
    this.#output.emit(
      failure
        ? { type: 'toolCallFailed', id, error: { ...failure, output } }
        : { type: 'toolCallCompleted', id, output },
      turnID,
    );
    if (this.#message?.running.delete(id) && this.#message.running.size === 0 && !this.#parentCallID)
      this.emit({ type: 'activity', activity: 'waiting' });
  }

  compacted(trigger: CompactTrigger): void {
    this.#endMessage();
    this.emit({ type: 'compactBoundary', boundary: { trigger, tokensBefore: null, tokensAfter: null } });
  }

  notice(notice: Notice): void {
    if (this.#lastID) this.#output.emit({ type: 'notice', notice }, this.#lastID);
    else this.#earlyNotices.push(notice);
  }

  end(ending: 'completed' | 'stopped' | AssistantError, known: Partial<SessionResult> = {}): void {
    if (!this.#open) return;
    this.#endMessage();
    const result =
      ending === 'completed' ? { ...unreportedResult('stopped'), outcome: ending } : unreportedResult(ending);
    if (!this.#parentCallID)
      this.emit({ type: 'sessionEnd', result: { ...result, ...known }, isImported: this.#open.isImported });
    this.#open = null;
    this.#blocks.clear();
  }

  #startBlock(kind: BlockKind, key: string | undefined): Block {
    // Neighbouring texts of one message are shown as one, so a text with its own key gets its own message.
    if (kind === 'text' && key !== undefined && this.#message?.hasText) this.#endMessage();
    const block = { kind, place: this.#nextPlace(true), text: '' };
    if (kind === 'text' && this.#message) this.#message.hasText = true;
    if (key !== undefined) this.#blocks.set(key, block);
    if (kind === 'thinking') this.emit({ type: 'thinkingStarted', ...block.place });
    return (this.#lastBlock = block);
  }

  /** Each step is a message of its own, which keeps them short, and lets a page begin inside a long turn. */
  #nextPlace(followsCalls: boolean): Block['place'] {
    this.endBlock();
    if (!this.#open) this.begin(null);
    if (followsCalls && this.#message?.hasCalls) this.#endMessage();
    if (!this.#message) {
      const id = MessageID.parse(this.#output.newID());
      this.#message = { id, blockCount: 0, running: new Set(), hasCalls: false, hasText: false };
      this.emit({
        type: 'messageStarted',
        id,
        role: 'assistant',
        model: this.#info().model || null,
        parentToolUseID: this.#parentCallID,
      });
    }
    return { messageID: this.#message.id, index: this.#message.blockCount++ };
  }

  #endMessage(): void {
    this.endBlock();
    if (this.#message)
      this.emit({
        type: 'messageCompleted',
        id: this.#message.id,
        stopReason: null,
        usage: null,
        error: null,
      });
    this.#message = null;
  }
}
