import type { BackgroundTask, JSONValue } from '../../model/index.ts';
import type { Output } from '../common/output.ts';
import type { TurnWriter, WrittenCall } from '../common/turn-writer.ts';
import {
  failureOfItem,
  isTool,
  outputOfItem,
  requestsOf,
  scriptOf,
  textOfMessage,
  type ToolItem,
} from './tools.ts';
import type { AnyItem } from './wire/items.ts';

interface Running {
  readonly item: ToolItem;
  /** A patch's other files get their cards at its end, so that none looks under way while the patch waits for the user. */
  readonly call: WrittenCall;
  isBackground: boolean;
  /** What the user did, which Codex reports as an ordinary failure. */
  endedAs?: 'stopped' | 'denied';
  isAskedAbout?: boolean;
}

/** Shows the items of a thread, and follows those that are tool calls to their end. */
export class Items {
  readonly #output: Output;
  readonly #writer: TurnWriter;
  readonly #onTasksChanged: () => void;
  readonly #running = new Map<string, Running>();

  constructor(output: Output, writer: TurnWriter, onTasksChanged: () => void) {
    this.#onTasksChanged = onTasksChanged;
    this.#output = output;
    this.#writer = writer;
  }

  get tasks(): BackgroundTask[] {
    return [...this.#running].flatMap(([id, { item, call, isBackground }]) =>
      isBackground && item.type === 'commandExecution'
        ? { id, description: scriptOf(item.command), toolCallID: call.id, turnID: call.turnID }
        : [],
    );
  }

  get backgroundIDs(): string[] {
    return this.tasks.map(({ id }) => id);
  }

  itemOf(itemID: string): ToolItem | undefined {
    return this.#running.get(itemID)?.item;
  }

  /** A request for an MCP tool does not name its item. Of equal calls, each is found once. */
  findMCPCall(server: string, tool: string, input: JSONValue): string | undefined {
    const wanted = JSON.stringify([server, tool, input]);
    const running = this.#running
      .values()
      .find(
        ({ item, isAskedAbout }) =>
          !isAskedAbout &&
          item.type === 'mcpToolCall' &&
          JSON.stringify([item.server, item.tool, item.arguments ?? {}]) === wanted,
      );
    if (running) running.isAskedAbout = true;
    return running?.item.id;
  }

  callOf(itemID: string): WrittenCall | undefined {
    return this.#running.get(itemID)?.call;
  }

  started(item: AnyItem): void {
    // A web search does not know its query until it is over.
    if (isTool(item) && item.type !== 'webSearch' && this.#writer.openID) this.#start(item);
  }

  progressed(itemID: string, progress: string): void {
    const call = this.callOf(itemID);
    if (call)
      this.#output.emit(
        { type: 'toolCallProgress', id: call.id, progress, isBackground: false },
        call.turnID,
      );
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
    if (item.type === 'agentMessage') this.#writer.finish('text', textOfMessage(item), item.id);
    if (item.type === 'plan') this.#writer.finish('text', item.text, item.id);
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
    if (this.backgroundIDs.length > before) this.#onTasksChanged();
  }

  markStopped(isWanted: (itemID: string) => boolean): void {
    for (const [itemID, running] of this.#running) if (isWanted(itemID)) running.endedAs ??= 'stopped';
  }

  markDenied(itemID: string): void {
    const running = this.#running.get(itemID);
    if (running) running.endedAs = 'denied';
  }

  /** For a thread that has been unloaded, which tells nothing more of its commands. */
  abandonBackground(): void {
    for (const running of this.#running.values())
      if (running.isBackground && running.item.type === 'commandExecution')
        this.#end({ ...running.item, status: 'interrupted' }, running);
  }

  #start(item: ToolItem): Running | undefined {
    const [request] = requestsOf(item);
    if (!request) return undefined;
    const running = { item, call: this.#writer.addCall(request), isBackground: false };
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
        failure && running.endedAs ? { kind: running.endedAs } : failure,
      );
    }
    if (running.isBackground) this.#onTasksChanged();
  }
}
