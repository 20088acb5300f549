import {
  type JSONValue,
  type MessageID,
  type PlanEntry,
  ToolCallID,
  type ToolDetail,
  type TurnID,
} from '../../../model/index.ts';
import type { EventBody } from '../../../session/event-body.ts';
import type { Output } from '../../common/output.ts';
import type { ReplyBlock, ToolResultBlock } from '../wire/api.ts';
import type { LineOf } from '../wire/line.ts';
import { toolDetail, toolKind } from './catalog.ts';
import { consequenceOf } from './consequences.ts';
import { PartialInput } from './partial-input.ts';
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
  partialInput: PartialInput | null;
}

/** Follows tool calls from their start to their result. */
export class ToolCalls {
  /** Whether `begin` will tell when each call's turn comes. In a transcript or a capture, nothing does. */
  areHooked = false;
  readonly #output: Pick<Output, 'emit'>;
  /** By the API's tool-use id. Ended calls stay, because a subagent can be woken again. */
  readonly #calls: Map<string, TrackedCall>;
  /** Calls that began before they were announced. */
  readonly #early = new Map<string, () => void>();
  readonly #queued = new WeakSet<TrackedCall>();
  readonly #taskTexts = new Map<string, string>();

  constructor(output: Pick<Output, 'emit'>, known: Iterable<[string, TrackedCall]> = []) {
    this.#output = output;
    this.#calls = new Map(known);
  }

  get unfinished(): [toolUseID: string, call: TrackedCall][] {
    return [...this.#calls].filter(([, call]) => call.request || call.isBackground);
  }

  /** For a saved transcript, where a new prompt means that no more results will come for these. */
  forgetForeground(): void {
    // A background subagent's own calls go on with it.
    const goingOn = new Set(this.unfinished.flatMap(([, call]) => (call.isBackground ? call.turnID : [])));
    for (const [id, call] of this.#calls) if (!goingOn.has(call.turnID)) this.#calls.delete(id);
  }

  find(toolUseID: string | undefined): TrackedCall | undefined {
    return toolUseID === undefined ? undefined : this.#calls.get(toolUseID);
  }

  start({ id: toolUseID, name }: ToolUse, message: Owner, index: number): TrackedCall {
    // A gateway may use one tool-use id in several messages.
    const id = ToolCallID.parse(`${message.id}/${toolUseID}`);
    const partialInput = toolKind(name) === 'edit' ? new PartialInput() : null;
    const call = { id, turnID: message.turnID, name, request: null, isBackground: false, partialInput };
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

  inputGrew(toolUseID: string | undefined, json: string): void {
    const call = this.find(toolUseID);
    if (!call?.partialInput?.add(json)) return;
    const { path, lineCount } = call.partialInput;
    this.#emit(call, { type: 'toolCallInputProgress', id: call.id, path, lineCount });
  }

  inputReady(block: ToolUse, message: Owner, index: number): void {
    const call = this.find(block.id) ?? this.start(block, message, index);
    call.partialInput = null;
    call.request = { input: block.input, detail: toolDetail(block.name, block.input) };
    this.#early.get(block.id)?.();
    const isQueued = !this.#early.delete(block.id) && this.areHooked;
    if (isQueued) this.#queued.add(call);
    this.#emit(call, {
      type: 'toolCallInputReady',
      id: call.id,
      ...call.request,
      ...(isQueued && { isQueued }),
    });
  }

  /** For a call that is not known yet, returns a promise of its announcement. */
  begin(toolUseID: string): Promise<void> | null {
    const call = this.find(toolUseID);
    if (!call?.request) return new Promise((resolve) => this.#early.set(toolUseID, resolve));
    this.began(call);
    return null;
  }

  began(call: TrackedCall): void {
    if (this.#queued.delete(call)) this.#emit(call, { type: 'toolCallBegan', id: call.id });
  }

  progress(call: TrackedCall, progress: string | null): void {
    this.#emit(call, { type: 'toolCallProgress', id: call.id, progress, isBackground: call.isBackground });
  }

  moveToBackground(call: TrackedCall): void {
    if (call.isBackground) return;
    call.isBackground = true;
    this.progress(call, null);
  }

  result(
    call: TrackedCall,
    block: ToolResultBlock,
    line: Pick<LineOf<'user'>, 'tool_use_result' | 'tool_result_meta' | 'session_id'>,
  ): void {
    const { id, request } = call;
    call.request = null;
    if (block.is_error) {
      const meta = line.tool_result_meta?.find((entry) => entry.id === block.tool_use_id);
      return this.#emit(call, { type: 'toolCallFailed', id, error: toFailure(block, meta, line.session_id) });
    }

    // Such a result only says that the work has begun. Its task's notification ends the call.
    const structured = StructuredResult.parse(line.tool_use_result);
    if (call.isBackground || structured.backgroundTaskId || structured.isAsync)
      return this.moveToBackground(call);

    const consequence = consequenceOf(call.name, request?.input ?? null, line.tool_use_result);
    const tasks = consequence && this.#tasksIn(consequence);
    const output = tasks
      ? { text: '', tasks }
      : toOutput(request?.detail ?? null, block, line.tool_use_result, line.session_id);
    this.#emit(call, { type: 'toolCallCompleted', id, output });
    if (consequence) this.#emit(call, consequence);
  }

  /** An update names its task only by number, which would tell the reader nothing. */
  #tasksIn(event: EventBody): readonly PlanEntry[] | undefined {
    const changed = event.type === 'planEntryChanged' && event.status !== 'deleted' ? [event] : [];
    const tasks =
      event.type === 'plan'
        ? event.entries
        : changed.map(({ id, text, status }): PlanEntry => ({
            id,
            text: text ?? this.#taskTexts.get(id) ?? `Task ${id}`,
            status: status === 'inProgress' || status === 'completed' ? status : 'pending',
          }));
    for (const { id, text } of tasks) this.#taskTexts.set(id, text);
    return tasks.length > 0 ? tasks : undefined;
  }

  #emit(call: TrackedCall, event: EventBody): void {
    this.#output.emit(event, call.turnID);
  }
}
