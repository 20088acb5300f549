import type { AgentInput, SessionInitInfo, TokenUsage } from '../../model/index.ts';
import type { LineListener } from '../../session/line-framer.ts';
import { addUsage } from '../../tools/usage.ts';
import { jsonLineListener } from '../common/json-lines.ts';
import type { Output } from '../common/output.ts';
import { TurnWriter } from '../common/turn-writer.ts';
import type { Situation } from './approvals.ts';
import { Channel, Envelope } from './channel.ts';
import { Limits } from './limits.ts';
import { LiveThread } from './live-thread.ts';
import { Notices } from './notices.ts';
import { Requests } from './requests.ts';
import { Subagents } from './subagents.ts';
import type { SavedTurn } from './thread.ts';
import { subagentsNamedBy } from './tools.ts';
import { endingOf, retryOf, usageOf } from './vocabulary.ts';
import { IGNORED_NOTIFICATIONS } from './wire/ignored.ts';
import { type CodexNotification, Notification, type ParamsOf } from './wire/incoming.ts';
import type { ItemOf } from './wire/items.ts';

/** Turns Codex's lines into events, as each is read. */
export class CodexProtocol {
  readonly lines: LineListener;
  readonly channel: Channel;
  readonly writer: TurnWriter;
  readonly main: LiveThread;
  readonly subagents: Subagents;
  readonly requests: Requests;
  readonly notices: Notices;
  /** Prompts that were sent during the turn, until Codex shows that it has read them. */
  readonly steering = new Map<string, readonly AgentInput[]>();
  isCompactionAsked = false;
  readonly #output: Output;
  readonly #info: () => SessionInitInfo;
  readonly #limits = new Limits();
  #usage: TokenUsage | null = null;
  #totalTokens = 0;

  constructor(output: Output, info: () => SessionInitInfo, situation: () => Situation) {
    const reportTasks = (): void =>
      output.emit(
        { type: 'backgroundTasks', tasks: [...this.main.items.tasks, ...this.subagents.tasks] },
        null,
      );
    this.#output = output;
    this.#info = info;
    this.channel = new Channel(output);
    this.writer = new TurnWriter(output, info);
    this.main = new LiveThread(output, this.channel, this.writer, reportTasks);
    this.subagents = new Subagents(output, this.channel, this.main, reportTasks);
    this.requests = new Requests(output, this.main, this.subagents, situation);
    this.notices = new Notices(output, this.writer);
    this.lines = jsonLineListener(output, this.writer, (json) => this.#handle(json));
  }

  endTurn(ending: ReturnType<typeof endingOf>, agentMessageID: string | null): void {
    this.subagents.turnEnded(this.main);
    this.main.turnEnded(ending === 'completed');
    if (ending !== 'completed') this.requests.withdraw(this.main.id);
    this.dropSteering();
    this.writer.end(ending, { usage: this.#usage, agentMessageID });
    this.#usage = null;
    this.isCompactionAsked = false;
  }

  dropSteering(): void {
    for (const [id, input] of this.steering) this.#output.emit({ type: 'promptUnread', id, input }, null);
    this.steering.clear();
  }

  /** Shows a turn that was made elsewhere. */
  replay(turn: SavedTurn): void {
    const { writer } = this;
    const [first] = turn.items;
    writer.begin(first?.type === 'userMessage' ? inputOf(first) : null, true);
    for (const item of turn.items) {
      if (item.type === 'userMessage' && item !== first) writer.prompt(inputOf(item));
      else if (item.type === 'contextCompaction') writer.compacted('auto');
      else this.main.items.completed(item, true);
      for (const { request, isNew } of subagentsNamedBy(item))
        if (isNew) writer.endCall(writer.addCall(request), { text: '' });
    }
    this.endTurn(endingOf(turn), turn.id);
  }

  #handle(json: unknown): boolean {
    const { id, method, result, error } = Envelope.safeParse(json).data ?? {};
    if (id !== undefined) {
      if (method) this.requests.asked(id, method, json);
      else this.channel.replies.settle(String(id), result, error?.message);
      return true;
    }
    const notification = Notification.safeParse(json).data;
    if (notification) this.#route(notification);
    return notification !== undefined || IGNORED_NOTIFICATIONS.has(method ?? '');
  }

  #route(notification: CodexNotification): void {
    const { method, params } = notification;
    if (this.notices.show(notification)) return;
    if (method === 'serverRequest/resolved') return this.requests.resolved(params.requestId);
    if (!('threadId' in params) || params.threadId === this.main.id) return this.#notified(notification);
    if (method === 'turn/completed' && params.turn.status !== 'completed')
      this.requests.withdraw(params.threadId);
    this.subagents.notified(params.threadId, notification);
  }

  #notified(notification: CodexNotification): void {
    const { method, params } = notification;
    const { writer, main } = this;
    switch (method) {
      case 'item/started':
        if (params.item.type === 'userMessage') this.#promptRead(params.item.clientId ?? '');
        if (params.item.type === 'contextCompaction')
          writer.emit({ type: 'activity', activity: 'compacting' });
        return main.show(notification);
      case 'item/completed':
        if (params.item.type === 'contextCompaction')
          return writer.compacted(this.isCompactionAsked ? 'manual' : 'auto');
        main.show(notification);
        return this.subagents.sawItem(main, params.item);
      case 'turn/started':
        if (!writer.openID) writer.begin(null);
        writer.emit({ type: 'sessionInit', info: { ...this.#info(), agentTurnID: params.turn.id } });
        return main.turnID.resolve(params.turn.id);
      case 'turn/completed':
        if (this.#limits.isMainStale) this.#readMainLimit();
        return this.endTurn(endingOf(params.turn), params.turn.id);
      case 'turn/plan/updated':
        return writer.emit({
          type: 'plan',
          entries: params.plan.map(({ step, status }, index) => ({ id: String(index), text: step, status })),
        });
      case 'thread/tokenUsage/updated':
        return this.#counted(params.tokenUsage);
      case 'account/rateLimits/updated':
        return this.#limited(params.rateLimits);
      case 'error':
        // One that is final comes again with the turn's end.
        return params.willRetry ? writer.emit({ type: 'apiRetry', retry: retryOf(params.error) }) : undefined;
      default:
        return main.show(notification);
    }
  }

  #limited(bucket: ParamsOf<'account/rateLimits/updated'>['rateLimits']): void {
    const info = this.#limits.update(bucket, this.#info().model);
    if (info) this.writer.emit({ type: 'rateLimitStatus', info });
  }

  /** Codex can answer only for a ChatGPT account. */
  #readMainLimit(): void {
    this.channel.call('account/rateLimits/read', { excludeResetCreditDetails: true }).then(
      ({ rateLimits }) => this.#limited(rateLimits),
      () => {},
    );
  }

  #promptRead(clientID: string): void {
    const input = this.steering.get(clientID);
    this.steering.delete(clientID);
    if (input) this.writer.prompt(input);
  }

  #counted({
    total,
    last,
    modelContextWindow: contextLimit,
  }: ParamsOf<'thread/tokenUsage/updated'>['tokenUsage']): void {
    // The same count is told again on a resume, and along with a change of the rate limits.
    if (this.writer.openID && total.totalTokens !== this.#totalTokens)
      this.#usage = addUsage(this.#usage, usageOf(last));
    this.#totalTokens = total.totalTokens;
    this.writer.emit({ type: 'contextUsage', usedTokens: last.totalTokens });
    if (contextLimit) this.#output.emit({ type: 'configuration', configuration: { contextLimit } }, null);
  }
}

const inputOf = ({ content }: ItemOf<'userMessage'>): AgentInput[] => [
  { type: 'text', text: content.map(({ type, text }) => text ?? `[${type}]`).join('\n') },
];
