import type {
  AgentInput,
  AssistantError,
  CompactTrigger,
  Notice,
  SessionInitInfo,
  TokenUsage,
  ToolFailure,
  ToolOutput,
} from '../../model/index.ts';
import { AgentSessionID, MessageID, ToolCallID, TurnID } from '../../model/index.ts';
import { unreportedResult } from '../../reducer/closing-events.ts';
import type { EventBody } from '../../session/event-body.ts';
import { addUsage } from '../../tools/usage.ts';
import type { TranscriptHost, TranscriptSummary } from '../saved-transcripts.ts';
import type { CallRequest } from './turn-writer.ts';

export type TurnEnding = 'completed' | 'stopped' | AssistantError;

export interface CallResult {
  readonly output: ToolOutput;
  readonly failure?: Omit<ToolFailure, 'output'> | undefined;
}

/** It is stored, so a new field must be optional. */
export interface HistoryState {
  /** The time of the row being read. */
  at: number;
  lastAt: number;
  lastPromptAt: number;
  folder: string | null;
  title: string | null;
  model: string | null;
  /** The agent's own id for the turn being read. */
  agentTurnID: string | null;
  isConversation: boolean;
  lastTurnID: string;
  /** The turn that the rows are in. It is not the last while they are read again, or after a rewind. */
  turnID: string;
  /** The rows are of a branch that the conversation has since left, or of a turn that Parley ran. */
  isLeftBehind: boolean;
  isRereading: boolean;
  /** The last turn until it ends, with how it would end if nothing more came. */
  open: {
    ending: TurnEnding | null;
    usage: TokenUsage | null;
    agentTurnID: string | null;
    lastAt: number;
  } | null;
  earlyNotices: Notice[];
}

export const freshHistory = (): HistoryState => ({
  at: 0,
  lastAt: 0,
  lastPromptAt: 0,
  folder: null,
  title: null,
  model: null,
  agentTurnID: null,
  isConversation: false,
  lastTurnID: '',
  turnID: '',
  isLeftBehind: false,
  isRereading: false,
  open: null,
  earlyNotices: [],
});

/**
 * Makes turns of a saved session. Everything is written under a key, and only the first time that the key is given, so a
 * reader may go over the same rows again.
 */
export class HistoryWriter {
  readonly #state: HistoryState;
  readonly #host: TranscriptHost;
  readonly #session: Pick<SessionInitInfo, 'agentSessionID' | 'forkFrom'>;

  /** An agent that cannot fork goes on in the session itself. */
  constructor(state: HistoryState, host: TranscriptHost, sessionID: string, goesOn: 'inFork' | 'inPlace') {
    this.#state = state;
    this.#host = host;
    // The id comes from a file, and goes on to the agent.
    const agentSessionID = AgentSessionID.parse(sessionID.replace(/[^\w-]/g, '') || 'unknown');
    this.#session = {
      agentSessionID,
      ...(goesOn === 'inFork' && !host.isOwn && { forkFrom: agentSessionID }),
    };
  }

  get summary(): TranscriptSummary {
    const { folder, title, isConversation, lastAt, open } = this.#state;
    return { folder, title, isConversation, lastAt, isUnfinished: open !== null };
  }

  /** From here on, a row that the chat has tells which turn the next ones follow. */
  restart(): void {
    Object.assign(this.#state, { turnID: '', isLeftBehind: false, isRereading: true });
  }

  setTime(time: string | number | undefined): void {
    this.#state.at = (typeof time === 'string' ? Date.parse(time) : time) || this.#state.at;
  }

  has(key: string): boolean {
    return this.#host.turnOfRow(key) !== undefined;
  }

  prompt(key: string, input: readonly AgentInput[], isCommand = false): void {
    const state = this.#state;
    if (input.length === 0 || this.#skipsOwnTurn(key) || this.#isKnown(key)) return;
    const isBranch = state.turnID !== state.lastTurnID;
    state.isLeftBehind = isBranch && state.at < state.lastPromptAt;
    if (state.isLeftBehind) return;
    this.#close();
    // No rewind hides a whole conversation.
    if (isBranch && state.turnID !== '') {
      this.#host.emit({ type: 'rewound', toTurnID: TurnID.parse(state.turnID), at: state.at, turnID: null });
      state.lastTurnID = state.turnID;
    }
    state.lastPromptAt = state.at;
    state.isConversation ||= !isCommand;
    this.#begin(key, 'user');
    this.steer(key, input);
    for (const notice of state.earlyNotices.splice(0)) this.notice(notice);
  }

  /** A prompt in the middle of a turn. */
  steer(key: string, input: readonly AgentInput[]): void {
    if (input.length > 0 && this.#claim(key, true))
      this.#emit({ type: 'userMessage', id: MessageID.parse(key), input });
  }

  /** The next prompt takes the place of the turn that has this row or, with none, of the last turn. */
  dropTurn(key?: string): void {
    const turnID = key === undefined ? this.#state.turnID : this.#host.turnOfRow(key);
    this.#state.turnID = this.#host.turnOfRow(`${turnID}/parent`) ?? this.#state.turnID;
  }

  text(key: string, text: string): void {
    if (text.trim() === '' || !this.#claim(key, true)) return;
    this.#message(key, (place) => [{ type: 'textDelta', ...place, text }]);
    this.mayEnd('completed');
  }

  thinking(key: string, text: string, durationMs = 0): void {
    if (text.trim() === '' || !this.#claim(key, true)) return;
    this.#message(key, (place) => [
      { type: 'thinkingStarted', ...place },
      { type: 'thinkingDelta', ...place, text },
      { type: 'thinkingEnded', ...place, durationMs },
    ]);
  }

  startCall(key: string, request: CallRequest): void {
    if (this.#claim(key, true)) this.#card(key, request);
  }

  /** Adds the card if there is none yet. A call can end after its turn. */
  endCall(key: string, request: CallRequest, { output, failure }: CallResult, durationMs = 0): void {
    if (this.#claim(key, false)) this.#card(key, request, durationMs);
    const [turnID, id] = [this.#host.turnOfRow(key), ToolCallID.parse(key)];
    if (!turnID || !this.once(`${key}/end`)) return;
    this.#emit(
      failure
        ? { type: 'toolCallFailed', id, error: { ...failure, output } }
        : { type: 'toolCallCompleted', id, output },
      turnID,
    );
    if (output.tasks) this.#emit({ type: 'plan', entries: output.tasks }, turnID);
  }

  compacted(key: string, trigger: CompactTrigger): void {
    if (!this.#claim(key, true)) return;
    this.#emit({ type: 'compactBoundary', boundary: { trigger, tokensBefore: null, tokensAfter: null } });
    if (trigger === 'manual') this.mayEnd('completed');
  }

  compactSummary(key: string, text: string): void {
    if (text !== '' && this.#claim(key, false)) this.#emit({ type: 'compactSummary', text });
  }

  counted(key: string, usage: TokenUsage): void {
    const open = this.#open;
    if (open && this.once(key)) open.usage = addUsage(open.usage, usage);
  }

  notice(notice: Notice): void {
    const { lastTurnID, earlyNotices } = this.#state;
    if (this.#isInOwnTurn) return;
    if (lastTurnID) this.#emit({ type: 'notice', notice }, lastTurnID);
    else earlyNotices.push(notice);
  }

  /** True only the first time. */
  once(key: string): boolean {
    if (this.has(key)) return false;
    this.#host.noteRow(key, this.#state.turnID);
    return true;
  }

  /** How the turn ends if nothing more comes. */
  mayEnd(ending: TurnEnding | null): void {
    if (this.#open) this.#open.ending = ending;
  }

  end(ending?: TurnEnding): void {
    const open = this.#open;
    if (!open) return;
    if (ending) Object.assign(open, { ending, lastAt: this.#state.at });
    this.#close();
  }

  pause(isOver: boolean): void {
    if (isOver || this.#state.open?.ending) this.#close();
  }

  /** Null unless the rows being read are those of the open turn. */
  get #open(): HistoryState['open'] {
    const { open, turnID, lastTurnID, isLeftBehind } = this.#state;
    return turnID === lastTurnID && !isLeftBehind ? open : null;
  }

  get #isInOwnTurn(): boolean {
    return this.#host.isOwn && this.#state.isLeftBehind && this.#state.turnID === '';
  }

  /**
   * Call it with a row that would begin a turn. The chat has the turns that Parley ran, under other ids, so they are told
   * by their time. Their rows are noted under no turn, and no rewind is followed back past them.
   */
  #skipsOwnTurn(key: string): boolean {
    const [state, host] = [this.#state, this.#host];
    if (!host.isOwn) return false;
    const turnID = host.turnOfRow(key);
    const isNew = turnID === undefined;
    if (isNew ? state.at > host.lastTurnAt() : turnID !== '' || !state.isRereading) return false;
    if (isNew && state.at >= state.lastPromptAt) {
      this.#close();
      state.lastTurnID = '';
    }
    Object.assign(state, { turnID: '', isLeftBehind: true });
    this.once(key);
    return true;
  }

  #isKnown(key: string): boolean {
    const turnID = this.#host.turnOfRow(key);
    if (turnID && this.#state.isRereading) Object.assign(this.#state, { turnID, isLeftBehind: false });
    return turnID !== undefined;
  }

  /** Whether there is something new to write, and a turn to write it in. */
  #claim(key: string, needsOpenTurn: boolean): boolean {
    const state = this.#state;
    if (this.#isInOwnTurn) this.once(key);
    if (this.#isKnown(key) || state.isLeftBehind) return false;
    const isAtEnd = state.turnID === state.lastTurnID || state.turnID === '';
    if (isAtEnd) state.turnID = state.lastTurnID;
    if (isAtEnd && !state.open && (needsOpenTurn || state.turnID === '')) {
      if (this.#skipsOwnTurn(key)) return false;
      this.#begin(key, 'agent');
    }
    if (this.#open) Object.assign(this.#open, { ending: null, lastAt: state.at });
    state.lastAt = Math.max(state.lastAt, state.at);
    return this.once(key);
  }

  #begin(key: string, origin: 'user' | 'agent'): void {
    const state = this.#state;
    const { agentTurnID, at } = state;
    this.#host.noteRow(`${key}/parent`, state.lastTurnID);
    state.turnID = state.lastTurnID = key;
    state.open = { ending: null, usage: null, agentTurnID, lastAt: at };
    const info = {
      ...this.#session,
      model: state.model ?? '',
      cwd: state.folder ?? '',
      permissionMode: '',
      version: null,
      mcpServers: [],
      mayNeedBrief: true,
      ...(agentTurnID && { agentTurnID }),
    };
    this.#emit({ type: 'turnStarted', parentID: null, origin });
    this.#emit({ type: 'sessionInit', info });
  }

  #close(): void {
    const { open, lastTurnID } = this.#state;
    if (!open) return;
    const { ending, usage, agentTurnID: agentMessageID, lastAt: at } = open;
    const unreported =
      ending === 'completed'
        ? { ...unreportedResult('stopped'), outcome: ending }
        : unreportedResult(ending ?? 'stopped');
    const result = { ...unreported, usage, agentMessageID };
    this.#host.emit({ type: 'sessionEnd', at, turnID: TurnID.parse(lastTurnID), result });
    this.#state.open = null;
  }

  #card(key: string, { name, kind, input, detail }: CallRequest, agoMs = 0): void {
    const id = ToolCallID.parse(key);
    this.#state.at -= agoMs;
    this.#message(key, (place) => [
      { type: 'toolCallStarted', ...place, id, name, kind },
      { type: 'toolCallInputReady', id, input, detail },
    ]);
    this.#state.at += agoMs;
  }

  /** Each block is a message of its own, so that none is left open between reads. */
  #message(key: string, eventsAt: (place: { messageID: MessageID; index: number }) => EventBody[]): void {
    const [id, { model }] = [MessageID.parse(key), this.#state];
    this.#emit({ type: 'messageStarted', id, role: 'assistant', model, parentToolUseID: null });
    for (const event of eventsAt({ messageID: id, index: 0 })) this.#emit(event);
    this.#emit({ type: 'messageCompleted', id, stopReason: null, usage: null, error: null });
  }

  #emit(body: EventBody, turnID = this.#state.turnID): void {
    this.#host.emit(Object.assign(body, { at: this.#state.at, turnID: TurnID.parse(turnID) }));
  }
}
