import type { AgentInput, Notice } from '../../../model/index.ts';
import { AgentSessionID, MessageID, TurnID } from '../../../model/index.ts';
import { unreportedResult } from '../../../reducer/closing-events.ts';
import type { EventBody } from '../../../session/event-body.ts';
import { fenced } from '../../../tools/plain-text.ts';
import { addUsage, totalTokens } from '../../../tools/usage.ts';
import type { TranscriptHost } from '../../saved-transcripts.ts';
import { droppedMediaNotice } from '../notices.ts';
import { SYNTHETIC_MODEL } from '../replies.ts';
import { isThinking, textOf } from '../reply.ts';
import { ToolCalls } from '../tools/tool-calls.ts';
import { toCitation, toError, toStopReason, toUsage } from '../vocabulary.ts';
import type { ReplyBlock } from '../wire/api.ts';
import type { RowOf } from './row.ts';
import type { ReaderState, SavedReply, SavedSubagent, SavedTurn } from './state.ts';
import { newSubagent } from './subagents.ts';
import { textOfInput } from './user-words.ts';

const MAIN = '';

const isShellCommand = (input: readonly AgentInput[]): boolean => textOfInput(input).startsWith('!');

/** Turns and messages from saved rows, which mark the end of neither. */
export class SavedTurns {
  readonly #state: ReaderState;
  readonly #host: TranscriptHost;
  readonly #sessionID: string;
  readonly tools: ToolCalls;

  constructor(state: ReaderState, host: TranscriptHost, sessionID: string) {
    this.#state = state;
    this.#host = host;
    this.#sessionID = sessionID;
    this.tools = new ToolCalls(this, state.calls);
  }

  emit(body: EventBody, turnID: TurnID | null): void {
    this.#host.emit(Object.assign(body, { at: this.#state.at, turnID }));
  }

  /** `after` is the turn that the prompt follows, which is not the last one after a rewind. */
  prompt(rowID: string, input: readonly AgentInput[], after: string): void {
    this.end();
    this.tools.forgetForeground();
    // The CLI can link a shell command to a row long past. And no link is reason enough to hide a whole conversation.
    if (
      after !== this.#state.lastTurnID &&
      after !== '' &&
      this.#host.hasTurn(after) &&
      !isShellCommand(input)
    )
      this.emit({ type: 'rewound', toTurnID: TurnID.parse(after) }, null);
    this.#start(rowID, 'user');
    this.steer(rowID, input);
  }

  steer(rowID: string, input: readonly AgentInput[]): void {
    this.finishReply(MAIN);
    const turn = this.open(rowID);
    this.emit({ type: 'userMessage', id: MessageID.parse(rowID), input }, turn.id);
    turn.outcome = null;
    for (const notice of this.#state.earlyNotices.splice(0)) this.notice(notice);
  }

  /** Words that neither begin a turn nor keep one going. */
  aside(id: string, input: readonly AgentInput[], turnID: string = this.#state.lastTurnID): void {
    if (!this.#host.hasTurn(turnID)) return this.steer(id, input);
    this.emit({ type: 'userMessage', id: MessageID.parse(id), input }, TurnID.parse(turnID));
  }

  open(rowID: string): SavedTurn {
    return this.#state.turn ?? this.#start(rowID, 'agent');
  }

  notice(notice: Notice): void {
    const { lastTurnID, earlyNotices } = this.#state;
    if (this.#host.hasTurn(lastTurnID)) this.emit({ type: 'notice', notice }, TurnID.parse(lastTurnID));
    else earlyNotices.push(notice);
  }

  /** What a command printed, as the CLI's own message. */
  print(rowID: string, printed: string): void {
    const turn = this.#state.turn;
    if (turn) turn.outcome = 'completed';
    if (!turn || printed === '') return;
    this.finishReply(MAIN);
    const id = MessageID.parse(rowID);
    this.emit({ type: 'messageStarted', id, role: 'system', model: null, parentToolUseID: null }, turn.id);
    this.emit({ type: 'textDelta', messageID: id, index: 0, text: fenced(printed) }, turn.id);
    this.emit({ type: 'messageCompleted', id, stopReason: null, usage: null, error: null }, turn.id);
  }

  /** One reply spans several rows, each of which repeats its usage. */
  reply(row: RowOf<'assistant'>, subagent: SavedSubagent | undefined): void {
    const { message, uuid } = row;
    if (row.apiError === 'media_removed') return this.notice(droppedMediaNotice(row.apiErrorParams?.media));
    const isFailure = row.error !== undefined || row.isApiErrorMessage;
    // The CLI answers for the model where it has nothing to say.
    if (message.model === SYNTHETIC_MODEL && !isFailure) return;
    if (isFailure && subagent) return;
    if (!subagent) {
      const error = isFailure ? toError(row.error ?? '', message.content.map(textOf).join('\n')) : null;
      const isLast =
        isFailure || (message.stop_reason !== 'tool_use' && message.content.at(-1)?.type === 'text');
      Object.assign(this.open(uuid), {
        error,
        agentMessageID: uuid,
        lastAt: this.#state.at,
        outcome: isLast ? 'completed' : null,
      });
      if (isFailure) return;
    }

    const reply = this.#replyFor(row, subagent);
    if (message.usage) reply.usage = toUsage(message.usage);
    if (message.stop_reason) reply.stopReason = toStopReason(message.stop_reason);
    for (const block of message.content) this.#block(reply, block, row.thinkingDurationMs ?? 0);
  }

  finishReply(thread: string): void {
    const { replies } = this.#state;
    const reply = replies[thread];
    if (!reply) return;
    delete replies[thread];
    const { id, usage, stopReason, turnID } = reply;
    this.emit({ type: 'messageCompleted', id, stopReason, usage, error: null }, turnID);
    this.#countUsage(reply, thread);
  }

  #countUsage({ usage, turnID }: SavedReply, thread: string): void {
    const { turn } = this.#state;
    if (!usage) return;
    if (turn?.id === turnID) turn.usage = addUsage(turn.usage, usage);
    if (thread === MAIN) this.emit({ type: 'contextUsage', usedTokens: totalTokens(usage) }, turnID);
  }

  end(): void {
    const { turn, replies } = this.#state;
    if (!turn) return;
    for (const [thread, { turnID }] of Object.entries(replies))
      if (turnID === turn.id) this.finishReply(thread);
    const { error, usage, agentMessageID, outcome, lastAt: at, id: turnID } = turn;
    const result = {
      ...unreportedResult(error ?? 'stopped'),
      usage,
      agentMessageID,
      ...(!error && outcome && { outcome }),
    };
    this.#host.emit({ type: 'sessionEnd', at, turnID, result });
    this.#state.turn = null;
  }

  #start(rowID: string, origin: 'user' | 'agent'): SavedTurn {
    const id = TurnID.parse(rowID);
    const info = {
      agentSessionID: AgentSessionID.parse(this.#sessionID),
      model: '',
      cwd: this.#state.folder ?? '',
      permissionMode: '',
      version: null,
      mcpServers: [],
      ...(!this.#host.isOwn && {
        forkFrom: this.#host.isVerbatim ? this.#host.path : this.#sessionID.replace(/[^\w-]/g, ''),
      }),
    };
    this.emit({ type: 'turnStarted', parentID: null, origin }, id);
    this.emit({ type: 'sessionInit', info }, id);
    this.#state.lastTurnID = id;
    return (this.#state.turn = {
      id,
      lastAt: this.#state.at,
      usage: null,
      error: null,
      agentMessageID: null,
      outcome: 'completed',
    });
  }

  #replyFor({ uuid, message }: RowOf<'assistant'>, subagent: SavedSubagent | undefined): SavedReply {
    const thread = subagent?.callID ?? MAIN;
    const open = this.#state.replies[thread];
    if (open?.apiID === message.id) return open;
    if (open?.stopReason === 'maxTokens' && open.lastText !== undefined) {
      this.#countUsage(open, thread);
      return Object.assign(open, {
        apiID: message.id,
        usage: null,
        stopReason: null,
        cutText: open.lastText,
      });
    }
    this.finishReply(thread);
    const [id, turnID] = [MessageID.parse(uuid), subagent?.turnID ?? this.open(uuid).id];
    const parentToolUseID = subagent?.callID ?? null;
    this.emit(
      { type: 'messageStarted', id, role: 'assistant', model: message.model ?? null, parentToolUseID },
      turnID,
    );
    return (this.#state.replies[thread] = {
      id,
      apiID: message.id,
      turnID,
      blockCount: 0,
      usage: null,
      stopReason: null,
    });
  }

  #block(reply: SavedReply, block: ReplyBlock, durationMs: number): void {
    const index = (block.type === 'text' ? reply.cutText : undefined) ?? reply.blockCount++;
    if (!isThinking(block)) reply.cutText = undefined;
    reply.lastText = block.type === 'text' && !block.citations?.length ? index : undefined;
    const [place, text] = [{ messageID: reply.id, index }, textOf(block)];
    const emit = (body: EventBody): void => this.emit(body, reply.turnID);
    if (isThinking(block)) {
      emit({ type: 'thinkingStarted', ...place });
      if (text) emit({ type: 'thinkingDelta', ...place, text });
      emit({ type: 'thinkingEnded', ...place, durationMs });
    } else if (block.type === 'text') {
      if (text) emit({ type: 'textDelta', ...place, text });
      for (const citation of block.citations ?? [])
        emit({ type: 'citation', ...place, citation: toCitation(citation) });
    } else if (block.type === 'tool_use') {
      const call = this.tools.start(block, reply, place.index);
      this.tools.inputReady(block, reply, place.index);
      const detail = call.request?.detail;
      if (detail?.type === 'subagent') this.#state.subagents.push(newSubagent(block.id, call, detail.prompt));
    }
  }
}
