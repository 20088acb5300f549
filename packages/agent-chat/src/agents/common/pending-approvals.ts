import type { ApprovalDecision, ApprovalRequest, TurnID } from '../../model/index.ts';
import type { Output } from './output.ts';

interface Pending {
  readonly request: ApprovalRequest;
  readonly turnID: TurnID | null;
  /** Given null, the request was withdrawn. */
  readonly answer: (decision: ApprovalDecision | null) => void;
}

/** The requests that wait for the user. Each is answered once. */
export class PendingApprovals {
  readonly #output: Output;
  readonly #pending = new Map<string, Pending>();

  constructor(output: Output) {
    this.#output = output;
  }

  ask(request: ApprovalRequest, turnID: TurnID | null, answer: Pending['answer']): void {
    this.#pending.set(request.id, { request, turnID, answer });
    this.#output.emit({ type: 'approvalRequested', request }, turnID);
  }

  decide(id: string, decision: ApprovalDecision | null): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    const { request, turnID, answer } = pending;
    const outcome = decision ? (decision.type === 'deny' ? 'denied' : 'allowed') : 'withdrawn';
    this.#output.emit(
      { type: 'approvalResolved', id: request.id, toolCallID: request.toolCallID, outcome },
      turnID,
    );
    answer(decision);
  }

  withdraw(isWanted: (request: ApprovalRequest) => boolean): void {
    for (const [id, { request }] of this.#pending) if (isWanted(request)) this.decide(id, null);
  }
}
