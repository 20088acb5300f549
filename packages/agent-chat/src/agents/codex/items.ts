import type { Output } from '../common/output.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { WrittenCall } from '../common/turn-writer.ts';
import { failureOfItem, outputOfItem, requestsOf, scriptOf, type ToolItem } from './tools.ts';
import type { AnyItem } from './wire/items.ts';

interface Running {
  readonly item: ToolItem;
  /** A patch's other files get their cards at its end, so that none looks under way while the patch waits for the user. */
  readonly call: WrittenCall;
  isBackground: boolean;
  isStopped: boolean;
}

/** Shows the items of a thread, and follows those that are tool calls to their end. */
export class Items {
  readonly #output: Output;
  readonly #writer: TurnWriter;
  readonly #running = new Map<string, Running>();

  constructor(output: Output, writer: TurnWriter) {
    this.#output = output;
    this.#writer = writer;
  }

  get backgroundIDs(): string[] {
    return [...this.#running].flatMap(([id, { isBackground }]) => (isBackground ? id : []));
  }

  callOf(itemID: string): WrittenCall | undefined {
    return this.#running.get(itemID)?.call;
  }

  started(item: AnyItem): void {
    if (item.type === 'contextCompaction') this.#writer.emit({ type: 'activity', activity: 'compacting' });
    // A web search does not know its query until it is over.
    else if (isTool(item) && item.type !== 'webSearch' && this.#writer.openID) this.#start(item);
  }

  printed(itemID: string, text: string): void {
    const call = this.callOf(itemID);
    if (call) this.#output.emit({ type: 'toolCallOutput', id: call.id, text }, call.turnID);
  }

  /** `isOwnTurn` is false for what comes late from a turn that has ended. */
  completed(item: AnyItem, isOwnTurn: boolean): void {
    if (isTool(item))
      return this.#end(item, this.#running.get(item.id) ?? (isOwnTurn ? this.#start(item) : undefined));
    if (!isOwnTurn) return;
    if (item.type === 'agentMessage' || item.type === 'plan') this.#writer.finish('text', item.text, item.id);
    if (item.type === 'reasoning')
      this.#writer.finish('thinking', [...item.summary, ...item.content].join('\n\n'), item.id);
  }

  /** A command that a finished turn leaves running goes on in the background. Any other call ends with its turn. */
  turnEnded(isCompleted: boolean): void {
    const before = this.backgroundIDs.length;
    for (const [itemID, running] of this.#running) {
      const { call } = running;
      if (running.isBackground) continue;
      running.isBackground = isCompleted && running.item.type === 'commandExecution';
      if (running.isBackground)
        this.#output.emit(
          { type: 'toolCallProgress', id: call.id, progress: null, isBackground: true },
          call.turnID,
        );
      else this.#running.delete(itemID);
    }
    if (this.backgroundIDs.length > before) this.#reportTasks();
  }

  /** The exit code of a command that the user has ended is no failure of its own. */
  markStopped(isWanted: (itemID: string) => boolean): void {
    for (const [itemID, running] of this.#running) running.isStopped ||= isWanted(itemID);
  }

  #start(item: ToolItem): Running | undefined {
    const [request] = requestsOf(item);
    if (!request) return undefined;
    const running = { item, call: this.#writer.addCall(request), isBackground: false, isStopped: false };
    this.#running.set(item.id, running);
    return running;
  }

  #end(item: ToolItem, running: Running | undefined): void {
    if (!running) return;
    this.#running.delete(item.id);
    const failure = failureOfItem(item);
    for (const [index, request] of requestsOf(running.item).entries()) {
      const call = index === 0 ? running.call : this.#writer.addCall(request);
      this.#writer.endCall(
        call,
        failure && item.type === 'fileChange' ? { text: '' } : outputOfItem(item, request),
        failure && running.isStopped ? { kind: 'stopped' } : failure,
      );
    }
    if (running.isBackground) this.#reportTasks();
  }

  #reportTasks(): void {
    const tasks = [...this.#running].flatMap(([id, { item, call, isBackground }]) =>
      isBackground && item.type === 'commandExecution'
        ? { id, description: scriptOf(item.command), toolCallID: call.id, turnID: call.turnID }
        : [],
    );
    this.#output.emit({ type: 'backgroundTasks', tasks }, null);
  }
}

const TOOL_TYPES = new Set<AnyItem['type']>([
  'commandExecution',
  'fileChange',
  'mcpToolCall',
  'collabAgentToolCall',
  'webSearch',
  'imageView',
  'other',
]);
const isTool = (item: AnyItem): item is ToolItem => TOOL_TYPES.has(item.type);
