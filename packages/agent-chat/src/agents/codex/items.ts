import type { Output } from '../common/output.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import { type WrittenCall } from '../common/turn-writer.ts';
import { failureOfItem, outputOfItem, requestsOf, scriptOf, type ToolItem } from './tools.ts';
import type { AnyItem } from './wire/items.ts';

interface Running {
  readonly item: ToolItem;
  readonly calls: readonly WrittenCall[];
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

  firstCallOf(itemID: string): WrittenCall | undefined {
    return this.#running.get(itemID)?.calls[0];
  }

  started(item: AnyItem): void {
    if (item.type === 'contextCompaction') this.#writer.emit({ type: 'activity', activity: 'compacting' });
    // A web search does not know its query until it is over.
    else if (isTool(item) && item.type !== 'webSearch' && this.#writer.openID) this.#start(item);
  }

  printed(itemID: string, text: string): void {
    const call = this.firstCallOf(itemID);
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
      const [call] = running.calls;
      if (running.isBackground) continue;
      running.isBackground = isCompleted && running.item.type === 'commandExecution';
      if (running.isBackground && call)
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

  #start(item: ToolItem): Running {
    const calls = requestsOf(item).map((request) => {
      const call = this.#writer.startCall(request.name, request.kind);
      this.#writer.describeCall(call, request);
      return call;
    });
    const running = { item, calls, isBackground: false, isStopped: false };
    this.#running.set(item.id, running);
    return running;
  }

  #end(item: ToolItem, running: Running | undefined): void {
    if (!running) return;
    this.#running.delete(item.id);
    const failure = failureOfItem(item);
    const requests = requestsOf(running.item);
    for (const [index, call] of running.calls.entries()) {
      const request = requests[index];
      if (request)
        this.#writer.endCall(
          call,
          failure && item.type === 'fileChange' ? { text: '' } : outputOfItem(item, request),
          failure && running.isStopped ? { kind: 'stopped' } : failure,
        );
    }
    if (running.isBackground) this.#reportTasks();
  }

  #reportTasks(): void {
    const tasks = [...this.#running].flatMap(
      ([
        id,
        {
          item,
          calls: [call],
          isBackground,
        },
      ]) =>
        isBackground && call && item.type === 'commandExecution'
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
