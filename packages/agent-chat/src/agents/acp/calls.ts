import type { ToolDetail } from '../../model/index.ts';
import { diffOfChange } from '../../tools/file-diff.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { WrittenCall } from '../common/turn-writer.ts';
import { detailOfCall, editsOf, exitCodeOf, kindOfCall, outputOfCall, todosOf } from './tool-detail.ts';
import type { CallFields } from './wire.ts';

export interface AcpCall {
  fields: CallFields;
  readonly first: WrittenCall;
  /** One for each file that it edits, or else one. Empty until its input is known. All but the first get their cards at its end. */
  details: ToolDetail[];
  printed: string;
  isDenied: boolean;
  isOver: boolean;
}

/** Follows a turn's tool calls, whose fields come a few at a time. */
export class AcpCalls {
  /** Agents report a call that the user's Stop cut short as completed. */
  isCancelling = false;
  readonly #writer: TurnWriter;
  readonly #approvals: PendingApprovals;
  readonly #givesSnippets: boolean;
  readonly #calls = new Map<string, AcpCall>();

  constructor(writer: TurnWriter, approvals: PendingApprovals, givesSnippets: boolean) {
    this.#writer = writer;
    this.#approvals = approvals;
    this.#givesSnippets = givesSnippets;
  }

  updated(fields: CallFields): void {
    const call = this.#merge(fields);
    const { status } = call.fields;
    if (call.isOver) return;
    if (status === 'completed' || status === 'failed') return this.#end(call, fields.content !== undefined);
    // An edit's diff may come only with its request, or with its end.
    if (
      status === 'in_progress' &&
      (kindOfCall(call.fields) !== 'edit' || editsOf(call.fields, false).length > 0)
    )
      this.#describe(call, false);
    if (status === 'in_progress' && kindOfCall(call.fields) === 'execute') this.#print(call);
  }

  /** The call that a request for permission is about. */
  asked(fields: CallFields): AcpCall {
    const call = this.#merge({ ...fields, status: undefined });
    if (!call.isOver) this.#describe(call, false);
    return call;
  }

  turnEnded(): void {
    for (const call of this.#calls.values()) if (!call.isOver) this.#describe(call, false);
    this.#calls.clear();
    this.isCancelling = false;
  }

  #merge(fields: CallFields): AcpCall {
    const call = this.#calls.get(fields.toolCallId) ?? {
      fields,
      first: this.#writer.startCall(fields.title || 'a tool', kindOfCall(fields)),
      details: [],
      printed: '',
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
    this.#writer.describeCall(first, {
      input: detail.type === 'edit' ? {} : (fields.rawInput ?? {}),
      detail,
    });
  }

  /** Each update holds all of the output so far. */
  #print(call: AcpCall): void {
    const { text } = outputOfCall(call.fields);
    if (text.length <= call.printed.length || !text.startsWith(call.printed)) return;
    this.#writer.emit({ type: 'toolCallOutput', id: call.first.id, text: text.slice(call.printed.length) });
    call.printed = text;
  }

  #end(call: AcpCall, hasNewContent: boolean): void {
    this.#describe(call, this.#givesSnippets && hasNewContent);
    this.#approvals.withdraw(({ toolCallID }) => toolCallID === call.first.id);
    const { fields, isDenied } = call;
    const exitCode = exitCodeOf(fields);
    const kind = isDenied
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
        this.#writer.endCall(written, kind === 'error' ? outputOfCall(fields) : { text: '' }, {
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
