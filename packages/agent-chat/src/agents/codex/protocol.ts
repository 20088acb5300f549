import type { AgentInput, SessionInitInfo, TokenUsage } from '../../model/index.ts';
import { ApprovalID } from '../../model/index.ts';
import type { LineListener } from '../../session/line-framer.ts';
import { addUsage } from '../../tools/usage.ts';
import { declinedNotice, jsonLineListener } from '../common/json-lines.ts';
import type { Output } from '../common/output.ts';
import { PendingApprovals } from '../common/pending-approvals.ts';
import { TurnWriter } from '../common/turn-writer.ts';
import { askingOf } from './approvals.ts';
import { Channel, Envelope } from './channel.ts';
import { Items } from './items.ts';
import { endingOf, rateLimitOf, retryOf, usageOf } from './vocabulary.ts';
import type { CallResult } from './wire/calls.ts';
import {
  type CodexNotification,
  Notification,
  type ParamsOf,
  ROUTINE,
  ServerRequest,
} from './wire/incoming.ts';
import type { AnyItem } from './wire/items.ts';
import type { ItemOf } from './wire/items.ts';

/** Turns Codex's lines into events. Synchronous, and with no I/O of its own. */
export class CodexProtocol {
  readonly lines: LineListener;
  readonly channel: Channel;
  readonly writer: TurnWriter;
  readonly items: Items;
  readonly approvals: PendingApprovals;
  /** Prompts that were sent during the turn, until Codex shows that it has read them. */
  readonly steering = new Map<string, readonly AgentInput[]>();
  threadID = '';
  /** Resolves to Codex's id for the open turn, or to null if that ends without one. */
  turnID = Promise.withResolvers<string | null>();
  isCompactionAsked = false;
  readonly #output: Output;
  readonly #folder: string;
  readonly #info: () => SessionInitInfo;
  /** A request names its patch only by id, and may be a subagent's. */
  readonly #patches = new Map<string, ItemOf<'fileChange'>>();
  readonly #warnings = new Set<string>();
  readonly #startedItems = new Set<string>();
  #usage: TokenUsage | null = null;
  #totalTokens = 0;

  constructor(output: Output, folder: string, info: () => SessionInitInfo) {
    this.#output = output;
    this.#folder = folder;
    this.#info = info;
    this.channel = new Channel(output);
    this.writer = new TurnWriter(output, info);
    this.items = new Items(output, this.writer);
    this.approvals = new PendingApprovals(output);
    this.lines = jsonLineListener(output, this.writer, (json) => this.#handle(json));
  }

  endTurn(ending: ReturnType<typeof endingOf>, agentMessageID: string | null): void {
    this.items.turnEnded(ending === 'completed');
    if (ending !== 'completed') this.approvals.withdraw(() => true);
    this.dropSteering();
    this.writer.end(ending, { usage: this.#usage, agentMessageID });
    this.turnID.resolve(null);
    this.turnID = Promise.withResolvers();
    this.#usage = null;
    this.isCompactionAsked = false;
    this.#startedItems.clear();
  }

  dropSteering(): void {
    for (const [id, input] of this.steering) this.#output.emit({ type: 'promptUnread', id, input }, null);
    this.steering.clear();
  }

  /** Shows a turn that was made elsewhere. */
  replay(turn: CallResult<'thread/turns/list'>['data'][number]): void {
    const [first] = turn.items;
    this.writer.begin(first?.type === 'userMessage' ? inputOf(first) : null, true);
    for (const item of turn.items) {
      if (item.type === 'userMessage' && item !== first) this.writer.prompt(inputOf(item));
      else if (item.type === 'contextCompaction') this.writer.compacted('auto');
      else this.items.completed(item, true);
    }
    this.endTurn(endingOf(turn), turn.id);
  }

  #handle(json: unknown): boolean {
    const { id, method, result, error } = Envelope.safeParse(json).data ?? {};
    if (id !== undefined) {
      if (method) this.#asked(id, method, json);
      else this.channel.replies.settle(String(id), result, error?.message);
      return true;
    }
    const notification = Notification.safeParse(json).data;
    if (notification) this.#notified(notification);
    return notification !== undefined || ROUTINE.test(method ?? '');
  }

  #notified({ method, params }: CodexNotification): void {
    const { writer } = this;
    if ('item' in params && params.item.type === 'fileChange') {
      if (method === 'item/started') this.#patches.set(params.item.id, params.item);
      else this.#patches.delete(params.item.id);
    }
    // A subagent's thread shows only through the calls that start it and wait for it.
    if ('threadId' in params && params.threadId !== this.threadID) return;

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
        return this.items.printed(params.itemId, params.delta);
      case 'item/started':
        return this.#itemStarted(params.item);
      case 'item/completed':
        if (params.item.type === 'contextCompaction')
          return writer.compacted(this.isCompactionAsked ? 'manual' : 'auto');
        return this.items.completed(
          params.item,
          this.#startedItems.delete(params.item.id) ||
            (writer.openID !== null && params.item.type !== 'commandExecution'),
        );
      case 'turn/started':
        if (!writer.openID) writer.begin(null);
        writer.emit({ type: 'sessionInit', info: { ...this.#info(), agentTurnID: params.turn.id } });
        return this.turnID.resolve(params.turn.id);
      case 'turn/completed':
        return this.endTurn(endingOf(params.turn), params.turn.id);
      case 'turn/plan/updated':
        return writer.emit({
          type: 'plan',
          entries: params.plan.map(({ step, status }, index) => ({ id: String(index), text: step, status })),
        });
      case 'thread/tokenUsage/updated':
        return this.#counted(params.tokenUsage);
      case 'account/rateLimits/updated': {
        const info = rateLimitOf(params.rateLimits);
        return info ? writer.emit({ type: 'rateLimitStatus', info }) : undefined;
      }
      case 'serverRequest/resolved':
        return this.approvals.decide(approvalID(params.requestId), null);
      case 'error':
        // One that is final comes again with the turn's end.
        return params.willRetry
          ? writer.emit({ type: 'apiRetry', retry: retryOf(params.error, this.#output.now()) })
          : undefined;
      case 'model/rerouted':
        return writer.notice({
          level: 'warning',
          text: `${params.toModel} answered in the place of ${params.fromModel}.`,
        });
      case 'mcpServer/startupStatus/updated':
        return params.status === 'failed'
          ? this.#warn(`The MCP server “${params.name}” failed to start.`)
          : undefined;
      case 'warning':
      case 'guardianWarning':
        return this.#warn(params.message);
      case 'configWarning':
        return this.#warn(params.summary);
    }
  }

  #itemStarted(item: AnyItem): void {
    const clientID = (item.type === 'userMessage' && item.clientId) || '';
    const input = this.steering.get(clientID);
    this.steering.delete(clientID);
    if (input) this.writer.prompt(input);
    if (this.writer.openID) this.#startedItems.add(item.id);
    this.items.started(item);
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

  /** Codex repeats some with every turn. */
  #warn(text: string): void {
    if (!this.#warnings.has(text)) this.writer.notice({ level: 'warning', text });
    this.#warnings.add(text);
  }

  #asked(id: string | number, method: string, json: unknown): void {
    const request = ServerRequest.safeParse(json).data;
    const itemID = request && 'itemId' in request.params ? request.params.itemId : '';
    const asking = request && askingOf(request, this.#folder, this.#patches.get(itemID));
    if (!asking) {
      this.#output.write({ id, error: { code: -32601, message: `Parley does not support this ${method}.` } });
      return this.writer.notice(declinedNotice(method));
    }
    const { resultOf, ...shown } = asking;
    // Questions have no item, and their answers should stay in the transcript.
    const questions =
      shown.detail.type === 'questions'
        ? this.writer.addCall({ ...shown, name: shown.toolName, kind: 'other' })
        : undefined;
    const call = questions ?? this.items.callOf(itemID);
    this.approvals.ask(
      { ...shown, id: approvalID(id), toolCallID: call?.id ?? null },
      call?.turnID ?? this.writer.openID,
      (decision) => {
        if (decision) this.#output.write({ id, result: resultOf(decision) });
        if (questions && decision?.type === 'answer')
          this.writer.endCall(questions, { text: '', answers: decision.answers });
        else if (questions)
          this.writer.endCall(questions, { text: '' }, { kind: decision ? 'denied' : 'stopped' });
      },
    );
  }
}

const approvalID = (requestID: string | number): ApprovalID => ApprovalID.parse(`request-${requestID}`);

const inputOf = ({ content }: ItemOf<'userMessage'>): AgentInput[] => [
  { type: 'text', text: content.map(({ type, text }) => text ?? `[${type}]`).join('\n') },
];
