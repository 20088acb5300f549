import type { BackgroundTask, TurnID } from '../../model/index.ts';
import type { Output } from '../common/output.ts';
import type { CallRequest, WrittenCall } from '../common/turn-writer.ts';
import type { Channel } from './channel.ts';
import { LiveThread } from './live-thread.ts';
import { subagentsNamedBy } from './tools.ts';
import { endingOf } from './vocabulary.ts';
import type { CodexNotification } from './wire/incoming.ts';
import type { AnyItem } from './wire/items.ts';

interface Subagent {
  readonly parent: LiveThread;
  readonly description: string;
  readonly request: CallRequest;
  readonly thread: LiveThread;
  /** The card of its latest task. */
  call: WrittenCall | null;
  state: 'idle' | 'working' | 'background';
  report: string;
}

/** Enough for what a subagent says before its parent has told of it. */
const MAX_EARLY_NOTIFICATIONS = 200;

/** Follows the threads that the chat's thread starts, each under a card of its parent's. */
export class Subagents {
  readonly #output: Output;
  readonly #channel: Channel;
  readonly #main: LiveThread;
  readonly #onTasksChanged: () => void;
  readonly #all = new Map<string, Subagent>();
  #early: { threadID: string; notification: CodexNotification }[] = [];

  constructor(output: Output, channel: Channel, main: LiveThread, onTasksChanged: () => void) {
    this.#output = output;
    this.#channel = channel;
    this.#main = main;
    this.#onTasksChanged = onTasksChanged;
  }

  get tasks(): BackgroundTask[] {
    return [...this.#all].flatMap(([id, { description, call, state, thread }]) => [
      ...(state === 'background'
        ? [{ id, description, isSubagent: true, toolCallID: call?.id ?? null, turnID: call?.turnID ?? null }]
        : []),
      ...thread.items.tasks,
    ]);
  }

  find(threadID: string): Pick<Subagent, 'thread' | 'description'> | undefined {
    return this.#all.get(threadID);
  }

  /** Takes note of the subagents that an item of `parent` starts or writes to. */
  sawItem(parent: LiveThread, item: AnyItem): void {
    for (const { id, description, request, isNew } of subagentsNamedBy(item)) {
      if (this.#all.has(id) || id === this.#main.id || !parent.writer.openID) continue;
      const thread = new LiveThread(
        this.#output,
        this.#channel,
        parent.writer.branch(),
        this.#onTasksChanged,
      );
      thread.id = id;
      const subagent: Subagent = {
        parent,
        description,
        request,
        thread,
        call: null,
        state: 'idle',
        report: '',
      };
      this.#all.set(id, subagent);
      if (isNew) this.#begin(subagent);
      // It was started just as its parent was being stopped.
      if (isNew && parent.isStopping) void this.#stop(subagent);

      const own = this.#early.filter(({ threadID }) => threadID === id);
      this.#early = this.#early.filter(({ threadID }) => threadID !== id);
      for (const { notification } of own) this.notified(id, notification);
    }
  }

  notified(threadID: string, notification: CodexNotification): void {
    const subagent = this.#all.get(threadID);
    if (!subagent) {
      this.#early = [...this.#early, { threadID, notification }].slice(-MAX_EARLY_NOTIFICATIONS);
      return;
    }
    const { method, params } = notification;
    if (method === 'turn/started') {
      if (subagent.state === 'idle') this.#begin(subagent);
      subagent.thread.turnID.resolve(params.turn.id);
    } else if (method === 'turn/completed') this.#end(subagent, endingOf(params.turn));
    else if (method === 'thread/closed') this.#end(subagent, 'stopped');
    else subagent.thread.show(notification);

    if (method !== 'item/completed') return;
    if (params.item.type === 'agentMessage') subagent.report = params.item.text;
    this.sawItem(subagent.thread, params.item);
  }

  /** Those still at work when their parent's turn ends go on in the background. */
  turnEnded(parent: LiveThread): void {
    for (const subagent of this.#all.values())
      if (subagent.parent === parent && subagent.state === 'working') this.#moveToBackground(subagent);
  }

  /** Stops all that are at work, and what those of that turn have left running. */
  async stopAll(turnID: TurnID | null): Promise<void> {
    const wanted = this.#all
      .values()
      .filter(({ state, call }) => state !== 'idle' || call?.turnID === turnID);
    await Promise.all(wanted.map((subagent) => this.#stop(subagent)));
  }

  /** `id` is a subagent's, or that of a command which one has left running. */
  async stopTask(id: string): Promise<void> {
    const subagent = this.#all.get(id);
    const owner = this.#all.values().find(({ thread }) => thread.items.callOf(id));
    await (subagent ? this.#stop(subagent) : owner?.thread.endCommands((itemID) => itemID === id));
  }

  async #stop(subagent: Subagent): Promise<void> {
    const { thread, state } = subagent;
    if (thread.isStopping) return;
    const children = this.#all.values().filter(({ parent }) => parent === thread);
    // A turn may end by itself first, and Codex then refuses to interrupt it.
    await Promise.allSettled([
      state === 'idle' ? thread.endCommands(() => true) : thread.stop([]),
      ...children.map((child) => this.#stop(child)),
    ]);
  }

  #begin(subagent: Subagent): void {
    const { parent, request, thread } = subagent;
    Object.assign(subagent, { state: 'working', report: '' });
    if (parent.writer.openID) subagent.call = parent.writer.addCall(request);
    else this.#moveToBackground(subagent);
    if (subagent.call) thread.writer.beginUnder(subagent.call);
  }

  #moveToBackground(subagent: Subagent): void {
    const { call } = subagent;
    subagent.state = 'background';
    if (call)
      this.#output.emit(
        { type: 'toolCallProgress', id: call.id, progress: null, isBackground: true },
        call.turnID,
      );
    this.#onTasksChanged();
  }

  #end(subagent: Subagent, ending: ReturnType<typeof endingOf>): void {
    const { parent, thread, call, state, report } = subagent;
    if (state === 'idle') return;
    subagent.state = 'idle';
    this.turnEnded(thread);
    thread.turnEnded(ending === 'completed');
    thread.writer.end(ending);
    if (call && typeof ending === 'object')
      parent.writer.endCall(call, { text: ending.message }, { kind: 'error' });
    else if (call)
      parent.writer.endCall(call, { text: report }, ending === 'stopped' ? { kind: ending } : undefined);
    if (state === 'background') this.#onTasksChanged();
  }
}
