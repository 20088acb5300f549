import { ApprovalID } from '../../model/index.ts';
import { declinedNotice } from '../common/json-lines.ts';
import type { Output } from '../common/output.ts';
import { PendingApprovals } from '../common/pending-approvals.ts';
import { askingOf, type Situation } from './approvals.ts';
import type { LiveThread } from './live-thread.ts';
import type { Subagents } from './subagents.ts';
import { ServerRequest } from './wire/incoming.ts';

const approvalID = (requestID: string | number): ApprovalID => ApprovalID.parse(`request-${requestID}`);

/** Puts Codex's requests to the user, unless their own settings or the mode refuse them. */
export class Requests {
  readonly pending: PendingApprovals;
  readonly #output: Output;
  readonly #main: LiveThread;
  readonly #subagents: Subagents;
  readonly #situation: () => Situation;
  readonly #threadIDs = new Map<ApprovalID, string>();

  constructor(output: Output, main: LiveThread, subagents: Subagents, situation: () => Situation) {
    this.pending = new PendingApprovals(output);
    this.#output = output;
    this.#main = main;
    this.#subagents = subagents;
    this.#situation = situation;
  }

  resolved(requestID: string | number): void {
    this.pending.decide(approvalID(requestID), null);
  }

  withdraw(threadID: string): void {
    this.pending.withdraw(({ id }) => this.#threadIDs.get(id) === threadID);
  }

  asked(id: string | number, method: string, json: unknown): void {
    const request = ServerRequest.safeParse(json).data;
    const subagent = request && this.#subagents.find(request.params.threadId);
    const thread = subagent?.thread ?? this.#main;
    const asking = request && askingOf(request, thread, this.#situation());
    if (!asking) {
      this.#output.write({ id, error: { code: -32601, message: `Parley does not support this ${method}.` } });
      return this.#main.writer.notice(declinedNotice(method));
    }

    const { resultOf, itemID = '', refusal, secrets = [], ...shown } = asking;
    const { items, writer } = thread;
    if (refusal) {
      items.markDenied(itemID);
      this.#output.write({ id, result: resultOf({ type: 'deny', reason: '' }) });
      return this.#main.writer.notice({ level: 'info', text: refusal });
    }

    // Questions have no item, and their answers should stay in the transcript.
    const questions =
      shown.detail.type === 'questions' && writer.openID
        ? writer.addCall({ ...shown, name: shown.toolName, kind: 'other' })
        : undefined;
    const call = questions ?? items.callOf(itemID);
    this.#threadIDs.set(approvalID(id), request.params.threadId);
    this.pending.ask(
      {
        ...shown,
        ...(subagent && { subagent: subagent.description }),
        id: approvalID(id),
        toolCallID: call?.id ?? null,
      },
      call?.turnID ?? writer.openID,
      (decision) => {
        this.#threadIDs.delete(approvalID(id));
        if (decision?.type === 'deny') items.markDenied(itemID);
        if (decision) this.#output.write({ id, result: resultOf(decision) });
        if (questions && decision?.type === 'answer') {
          const hidden = Object.fromEntries(secrets.map((question) => [question, '(hidden)']));
          writer.endCall(questions, { text: '', answers: { ...decision.answers, ...hidden } });
        } else if (questions)
          writer.endCall(questions, { text: '' }, { kind: decision ? 'denied' : 'stopped' });
      },
    );
  }
}
