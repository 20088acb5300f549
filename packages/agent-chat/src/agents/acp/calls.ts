import type { JSONValue, ToolDetail } from '../../model/index.ts';
import { diffOfChange } from '../../tools/file-diff.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { WrittenCall } from '../common/turn-writer.ts';
import {
  detailOfCall,
  editsOf,
  exitCodeOf,
  kindOfCall,
  nameOfCall,
  outputOfCall,
  todosOf,
} from './tool-detail.ts';
import type { Quirks } from './quirks.ts';
import type { CallFields } from './wire.ts';

export interface AcpCall {
  fields: CallFields;
  readonly first: WrittenCall;
  /** One for each file that it edits, or else one. Empty until its input is known. All but the first get their cards at its end. */
  details: ToolDetail[];
  printed: string;
  /** It waits for an answer, or for its turn to ask. */
  isQueued: boolean;
  /** Settles once the agent has called it `in_progress`, or over. */
  input: PromiseWithResolvers<void> | null;
  isDenied: boolean;
  isOver: boolean;
}

const isRecord = (value: unknown): value is Record<string, JSONValue> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const needsApproval = (fields: CallFields): boolean =>
  Boolean(fields.mcp) || ['execute', 'edit', 'fetch'].includes(kindOfCall(fields));

/** Follows a turn's tool calls, whose fields come a few at a time. */
export class AcpCalls {
  /** Agents report a call that the user's Stop cut short as completed. */
  isCancelling = false;
  readonly #writer: TurnWriter;
  readonly #approvals: PendingApprovals;
  readonly #quirks: Quirks;
  readonly #calls = new Map<string, AcpCall>();

  constructor(writer: TurnWriter, approvals: PendingApprovals, quirks: Quirks) {
    this.#writer = writer;
    this.#approvals = approvals;
    this.#quirks = quirks;
  }

  updated(given: CallFields): void {
    const fields = this.#quirks.cleanCall?.(given) ?? given;
    const call = this.#merge(fields);
    const { status } = call.fields;
    if (call.isOver) return;
    if (status !== 'pending') {
      call.input?.resolve();
      call.input = null;
    }
    if (status === 'completed' || status === 'failed') return this.#end(call, fields.content !== undefined);
    if (fields.status === 'in_progress' && this.#quirks.startsBeforeAsking && call.details.length === 0)
      call.isQueued = needsApproval(call.fields);
    // An edit's diff may come only with its request, or with its end.
    if (
      status === 'in_progress' &&
      (kindOfCall(call.fields) !== 'edit' || editsOf(call.fields, false).length > 0)
    )
      this.#describe(call, false);
    if (status === 'in_progress' && kindOfCall(call.fields) === 'execute') this.#print(call);
  }

  /** Null if there is nothing to wait for. */
  awaitedInput(toolCallId: string): Promise<void> | null {
    return this.#calls.get(toolCallId)?.input?.promise ?? null;
  }

  /** The call that a request for permission is about, unless it is too late to ask. */
  asked(given: CallFields): AcpCall | null {
    if (!this.#writer.openID || this.isCancelling) return null;
    const fields = this.#quirks.cleanCall?.(given) ?? given;
    // A request may repeat only some of the input.
    const known = this.#calls.get(fields.toolCallId)?.fields.rawInput;
    const rawInput =
      isRecord(known) && isRecord(fields.rawInput) ? { ...known, ...fields.rawInput } : fields.rawInput;
    const call = this.#merge({ ...fields, rawInput, status: undefined });
    if (call.isOver) return null;
    call.isQueued = true;
    this.#describe(call, false);
    return call;
  }

  /** Returns false if it is too late to begin. */
  began(call: AcpCall): boolean {
    if (call.isOver || this.isCancelling || this.#writer.openID !== call.first.turnID) return false;
    if (call.isQueued) this.#writer.emit({ type: 'toolCallBegan', id: call.first.id });
    call.isQueued = false;
    return true;
  }

  turnEnded(): void {
    for (const call of this.#calls.values()) if (!call.isOver) this.#describe(call, false);
    this.#calls.clear();
    this.isCancelling = false;
  }

  #merge(fields: CallFields): AcpCall {
    const call = this.#calls.get(fields.toolCallId) ?? {
      fields,
      first: this.#writer.startCall(nameOfCall(fields), kindOfCall(fields)),
      details: [],
      printed: '',
      isQueued: false,
      input: Promise.withResolvers<void>(),
      isDenied: false,
      isOver: false,
    };
    const given = Object.entries<unknown>(fields).filter(
      ([, value]) => value !== undefined && value !== null,
    );
    call.fields = { ...call.fields, ...Object.fromEntries(given) };
    this.#calls.set(fields.toolCallId, call);
    return call;
  }

  #describe(call: AcpCall, areSnippets: boolean): void {
    if (call.details.length > 0) return;
    const { fields, first } = call;
    const [detail = detailOfCall(fields), ...others] = editsOf(fields, areSnippets);
    call.details = [detail, ...others];
    this.#writer.emit({
      type: 'toolCallInputReady',
      id: first.id,
      input: detail.type === 'edit' ? {} : (fields.rawInput ?? {}),
      detail,
      ...(call.isQueued && { isQueued: true }),
    });
  }

  /** Each update holds all of the output so far. */
  #print(call: AcpCall): void {
    const { text } = outputOfCall(call.fields);
    if (text.length <= call.printed.length || !text.startsWith(call.printed)) return;
    this.began(call);
    this.#writer.emit({ type: 'toolCallOutput', id: call.first.id, text: text.slice(call.printed.length) });
    call.printed = text;
  }

  #end(call: AcpCall, hasNewContent: boolean): void {
    this.#describe(call, Boolean(this.#quirks.givesSnippets) && hasNewContent);
    this.#approvals.withdraw(({ toolCallID }) => toolCallID === call.first.id);
    const { fields, isDenied } = call;
    const exitCode = exitCodeOf(fields);
    const isForbidden =
      fields.status === 'failed' && this.#quirks.forbiddenCall?.test(outputOfCall(fields).text);
    const unfinished = { text: isForbidden ? 'A rule in the agent’s settings or mode forbids this.' : '' };
    const kind =
      isDenied || isForbidden
        ? 'denied'
        : this.isCancelling
          ? 'stopped'
          : (fields.status === 'failed' || exitCode !== undefined) && 'error';
    const tasks = kind ? undefined : todosOf(fields);
    for (const [index, detail] of call.details.entries()) {
      const written =
        index === 0 ? call.first : this.#writer.addCall({ name: 'Edit', kind: 'edit', input: {}, detail });
      // What an agent says of a call that it did not finish is meant for the model.
      if (kind)
        this.#writer.endCall(written, kind === 'error' ? outputOfCall(fields) : unfinished, {
          kind,
          ...(kind === 'error' && { exitCode }),
        });
      else if (detail.type === 'edit')
        this.#writer.endCall(written, { text: '', hunks: diffOfChange(detail.change, null) });
      else this.#writer.endCall(written, tasks ? { text: '', tasks } : outputOfCall(fields));
    }
    if (tasks) this.#writer.emit({ type: 'plan', entries: tasks });
    Object.assign(call, { isOver: true, fields: { toolCallId: fields.toolCallId }, printed: '' });
  }
}
