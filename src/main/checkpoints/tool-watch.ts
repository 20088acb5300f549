import { setImmediate } from 'node:timers/promises';
import {
  type AgentStreamEvent,
  type ApprovalRequest,
  type SessionID,
  type ToolAboutToRun,
  type ToolCallID,
  type ToolDetail,
  type ToolKind,
  writesOf,
} from '@parley/agent-chat';
import { WorkQueue } from '../workers/work-queue.ts';
import { type Action, type Actions, type Edit, intentOf } from './actions.ts';

/** An agent that does not wait for checkpoints may report a call this long after starting it. */
const REPORT_DELAY_MS = 100;

/** Takes the checkpoints that calls need. None of these rejects. */
export interface Checkpointer {
  folder(): string;
  /** Resolves to false if the command must go ahead without. */
  beforeCommand(): Promise<boolean>;
  aroundCommand(): void;
  beforeEdit(action: Action, edits: readonly Edit[]): Promise<boolean>;
  /** `missed` resolves to the edit if its file was not saved in time. */
  afterEdit(action: Action, missed: Promise<Edit | undefined>): void;
  /** Waits, though not for long, for the checkpoints that are due. */
  catchUp(): Promise<unknown>;
}

interface Call {
  readonly action: Action;
  readonly edits: Edit[];
  readonly announcedAt: number;
  /** Its checkpoints, in order. */
  readonly work: WorkQueue;
  hasFilesSaved: boolean;
}

const editsIn = (details: readonly ToolDetail[]): Edit[] =>
  details.filter((detail) => detail.type === 'edit');

/** Follows one chat's calls that can change files: when each really runs, with a checkpoint on either side. */
export class ToolWatch {
  readonly #chatID: SessionID;
  readonly #actions: Actions;
  readonly #checkpointer: Checkpointer;
  /** Whether the agent calls `beforeTool`, and waits for it. */
  readonly #agentWaits: boolean;
  readonly #announced = new Map<ToolCallID, { name: string; kind: ToolKind; at: number }>();
  readonly #calls = new Map<ToolCallID, Call>();

  constructor(chatID: SessionID, actions: Actions, checkpointer: Checkpointer, agentWaits: boolean) {
    this.#chatID = chatID;
    this.#actions = actions;
    this.#checkpointer = checkpointer;
    this.#agentWaits = agentWaits;
  }

  get isAnyRunning(): boolean {
    return this.#calls
      .values()
      .some(({ action }) => action.startedAt !== Infinity && action.backgroundedAt === Infinity);
  }

  saw(event: AgentStreamEvent): void {
    switch (event.type) {
      case 'toolCallStarted':
        return void this.#announced.set(event.id, event);
      case 'toolCallInputReady':
        return this.#described(event.id, event.detail);
      case 'approvalRequested':
        for (const { action } of this.#callsOf(event.request)) action.startedAt = Infinity;
        return;
      case 'toolCallProgress': {
        const action = this.#calls.get(event.id)?.action;
        if (action && event.isBackground) action.backgroundedAt = Math.min(action.backgroundedAt, event.at);
        return;
      }
      case 'toolCallCompleted':
      case 'toolCallFailed':
        return this.#ended(event.id, event.type === 'toolCallCompleted');
      case 'sessionEnd':
        return this.#turnEnded(event.result.outcome === 'completed');
      case 'terminated':
        for (const id of this.#calls.keys()) this.#ended(id, false);
        return;
      default:
    }
  }

  async beforeTool({ id, detail, ...tool }: ToolAboutToRun): Promise<void> {
    // The end of the call before it is usually on the next line.
    await setImmediate();
    const call = this.#track(id, { ...tool, at: Date.now() }, detail);
    if (call) await this.#start(call);
  }

  async beforeAllowing(request: ApprovalRequest): Promise<void> {
    const calls = this.#callsOf(request);
    // Some agents give a patch's other files their own calls only once it is applied.
    if (calls.length === 1) calls[0]?.edits.push(...editsIn(request.moreDetails ?? []));
    await Promise.all(calls.map((call) => this.#start(call)));
  }

  #described(id: ToolCallID, detail: ToolDetail): void {
    const tool = this.#announced.get(id);
    this.#announced.delete(id);
    // A waiting agent may describe an edit better when it is about to run.
    if (!tool || (this.#agentWaits && detail.type === 'generic')) return;
    const call = this.#track(id, tool, detail);
    if (!call || this.#agentWaits) return;
    call.action.startedAt = call.announcedAt;
    if (call.action.paths) void this.#saveFiles(call);
    else this.#checkpointer.aroundCommand();
  }

  #track(
    id: ToolCallID,
    tool: { name: string; kind: ToolKind; at: number },
    detail: ToolDetail,
  ): Call | undefined {
    const intent = intentOf(tool, detail);
    if (!intent || this.#calls.has(id)) return this.#calls.get(id);
    const command = 'command' in intent ? intent.command : '';
    const action: Action = {
      chatID: this.#chatID,
      folder: this.#checkpointer.folder(),
      paths: 'edit' in intent ? new Set() : null,
      command,
      writes: writesOf(command),
      startedAt: Infinity,
      backgroundedAt: Infinity,
      endedAt: Infinity,
      isLate: false,
    };
    const edits = 'edit' in intent ? [intent.edit] : [];
    const announcedAt = tool.at - REPORT_DELAY_MS;
    const call = { action, edits, announcedAt, work: new WorkQueue(), hasFilesSaved: false };
    this.#actions.add(action);
    this.#calls.set(id, call);
    return call;
  }

  #callsOf({ toolCallID, detail, moreDetails = [] }: ApprovalRequest): Call[] {
    const paths = new Set(editsIn([detail, ...moreDetails]).map(({ path }) => path));
    const isInSamePatch = ({ edits }: Call): boolean =>
      moreDetails.length > 0 && edits.some(({ path }) => paths.has(path));
    return [...this.#calls].flatMap(([id, call]) => (id === toolCallID || isInSamePatch(call) ? call : []));
  }

  async #start(call: Call): Promise<void> {
    const { action } = call;
    if (action.paths) {
      await this.#checkpointer.catchUp();
      await this.#saveFiles(call);
    } else action.isLate = !(await this.#checkpointer.beforeCommand());
    if (action.endedAt === Infinity) action.startedAt = Date.now();
  }

  #saveFiles(call: Call): Promise<void> {
    return call.work.run(async () => {
      call.hasFilesSaved = await this.#checkpointer.beforeEdit(call.action, call.edits);
    });
  }

  /** A command that is still running when its turn ends has gone to the background. */
  #turnEnded(isComplete: boolean): void {
    this.#announced.clear();
    for (const [id, { action }] of this.#calls) {
      if (action.backgroundedAt !== Infinity) continue;
      if (!isComplete) this.#ended(id, false);
      else if (action.startedAt !== Infinity) action.backgroundedAt = Date.now();
    }
  }

  #ended(id: ToolCallID, hasSucceeded: boolean): void {
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    const { action } = call;
    action.endedAt = Date.now();
    if (action.startedAt === Infinity) {
      if (!hasSucceeded) return;
      // It ran without waiting after all.
      action.startedAt = call.announcedAt;
    }
    if (!action.paths) return this.#checkpointer.aroundCommand();
    this.#checkpointer.afterEdit(
      action,
      call.work.settled.then(() => (call.hasFilesSaved || !hasSucceeded ? undefined : call.edits[0])),
    );
  }
}
