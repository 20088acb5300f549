import {
  type JSONValue,
  type MessageID,
  ToolCallID,
  type ToolDetail,
  type TurnID,
} from '../../../model/index.ts';
import type { EventBody } from '../../../session/event-body.ts';
import type { Output } from '../output.ts';
import type { ReplyBlock, ToolResultBlock } from '../wire/api.ts';
import type { LineOf } from '../wire/line.ts';
import { toolDetail, toolKind } from './catalog.ts';
import { consequenceOf } from './consequences.ts';
import { StructuredResult, toFailure, toOutput } from './results.ts';

type ToolUse = Extract<ReplyBlock, { type: 'tool_use' }>;
type Owner = { readonly id: MessageID; readonly turnID: TurnID };

export interface TrackedCall {
  readonly id: ToolCallID;
  readonly turnID: TurnID;
  readonly name: string;
  /** Null once the call has ended, so that a long session does not keep every input. */
  request: { readonly input: JSONValue; readonly detail: ToolDetail } | null;
  isBackground: boolean;
}

/** Follows tool calls from their start to their result. */
export class ToolCalls {
  readonly #output: Output;
  /** By the API's tool-use id. Ended calls stay, because a subagent can be woken again. */
  readonly #calls = new Map<string, TrackedCall>();

  constructor(output: Output) {
    this.#output = output;
  }

  find(toolUseID: string | undefined): TrackedCall | undefined {
    return toolUseID === undefined ? undefined : this.#calls.get(toolUseID);
  }

  start({ id: toolUseID, name }: ToolUse, message: Owner, index: number): TrackedCall {
    // A gateway may use one tool-use id in several messages.
    const id = ToolCallID.parse(`${message.id}/${toolUseID}`);
    const call = { id, turnID: message.turnID, name, request: null, isBackground: false };
    this.#calls.set(toolUseID, call);
    this.#emit(call, {
      type: 'toolCallStarted',
      id,
      name,
      kind: toolKind(name),
      messageID: message.id,
      index,
    });
    return call;
  }

  inputReady(block: ToolUse, message: Owner, index: number): void {
    const call = this.find(block.id) ?? this.start(block, message, index);
    call.request = { input: block.input, detail: toolDetail(block.name, block.input) };
    this.#emit(call, { type: 'toolCallInputReady', id: call.id, ...call.request });
  }

  progress(call: TrackedCall, progress: string | null): void {
    this.#emit(call, { type: 'toolCallProgress', id: call.id, progress, isBackground: call.isBackground });
  }

  moveToBackground(call: TrackedCall): void {
    if (call.isBackground) return;
    call.isBackground = true;
    this.progress(call, null);
  }

  result(call: TrackedCall, block: ToolResultBlock, line: LineOf<'user'>): void {
    const { id, request } = call;
    call.request = null;
    if (block.is_error) {
      const meta = line.tool_result_meta?.find((entry) => entry.id === block.tool_use_id);
      return this.#emit(call, { type: 'toolCallFailed', id, error: toFailure(block, meta) });
    }

    // Such a result only says that the work has begun. Its task's notification ends the call.
    const structured = StructuredResult.parse(line.tool_use_result);
    if (call.isBackground || structured.backgroundTaskId || structured.isAsync)
      return this.moveToBackground(call);

    this.#emit(call, {
      type: 'toolCallCompleted',
      id,
      output: toOutput(request?.detail ?? null, block, structured),
    });
    const consequence = consequenceOf(call.name, request?.input ?? null, line.tool_use_result);
    if (consequence) this.#emit(call, consequence);
  }

  #emit(call: TrackedCall, event: EventBody): void {
    this.#output.emit(event, call.turnID);
  }
}
