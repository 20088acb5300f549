import type { Output } from '../common/output.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { Channel } from './channel.ts';
import { Items } from './items.ts';
import { RawCalls } from './raw-calls.ts';
import type { CodexNotification } from './wire/incoming.ts';

/** A thread at work, the chat's own or a subagent's: shows its steps, and stops them. */
export class LiveThread {
  id = '';
  /** Resolves to Codex's id for the open turn, or to null if that ends without one. */
  turnID = Promise.withResolvers<string | null>();
  isStopping = false;
  readonly writer: TurnWriter;
  readonly items: Items;
  readonly rawCalls: RawCalls;
  readonly #channel: Channel;
  readonly #startedItems = new Set<string>();

  constructor(output: Output, channel: Channel, writer: TurnWriter, onTasksChanged: () => void) {
    this.writer = writer;
    this.items = new Items(output, writer, onTasksChanged);
    this.rawCalls = new RawCalls(writer);
    this.#channel = channel;
  }

  show({ method, params }: CodexNotification): void {
    const { writer, items } = this;
    switch (method) {
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
        return writer.openID ? writer.write('text', params.delta, params.itemId) : undefined;
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return writer.openID ? writer.write('thinking', params.delta, params.itemId) : undefined;
      case 'item/reasoning/summaryPartAdded':
        return writer.hasWritten(params.itemId) ? writer.write('thinking', '\n\n', params.itemId) : undefined;
      case 'item/commandExecution/outputDelta':
        return items.printed(params.itemId, params.delta);
      case 'item/mcpToolCall/progress':
        return items.progressed(params.itemId, params.message);
      case 'rawResponseItem/completed':
        return this.rawCalls.saw(params.item);
      case 'item/started':
        if (writer.openID) this.#startedItems.add(params.item.id);
        if (params.item.type === 'commandExecution') this.rawCalls.commandShown();
        return items.started(params.item);
      case 'item/completed':
        return items.completed(
          params.item,
          this.#startedItems.delete(params.item.id) ||
            (writer.openID !== null && params.item.type !== 'commandExecution'),
        );
      default:
    }
  }

  turnEnded(isCompleted: boolean): void {
    this.items.turnEnded(isCompleted);
    this.isStopping = false;
    this.rawCalls.clear();
    this.#startedItems.clear();
    this.turnID.resolve(null);
    this.turnID = Promise.withResolvers();
  }

  /** Codex leaves an interrupted turn's commands running, so they are ended too, but for `keptIDs`. */
  async stop(keptIDs: readonly string[]): Promise<void> {
    this.isStopping = true;
    const turnId = await this.turnID.promise;
    if (!turnId) return;
    const isOwn = (itemID: string): boolean => !keptIDs.includes(itemID);
    this.items.markStopped(isOwn);
    try {
      await this.#channel.call('turn/interrupt', { threadId: this.id, turnId });
    } finally {
      await (keptIDs.length > 0
        ? this.endCommands(isOwn)
        : this.#channel.call('thread/backgroundTerminals/clean', { threadId: this.id }));
    }
  }

  async endCommands(isWanted: (itemID: string) => boolean): Promise<void> {
    const threadId = this.id;
    this.items.markStopped(isWanted);
    const { data } = await this.#channel.call('thread/backgroundTerminals/list', { threadId });
    await Promise.all(
      data
        .filter(({ itemId }) => isWanted(itemId))
        .map(({ processId }) =>
          this.#channel.call('thread/backgroundTerminals/terminate', { threadId, processId }),
        ),
    );
  }
}
