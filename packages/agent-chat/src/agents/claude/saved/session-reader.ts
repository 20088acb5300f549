import { z } from 'zod';
import type { Notice } from '../../../model/index.ts';
import type { TranscriptHost, TranscriptReader, TranscriptSummary } from '../../saved-transcripts.ts';
import { SYNTHETIC_MODEL } from '../replies.ts';
import { taskEnding } from '../tasks.ts';
import type { TrackedCall } from '../tools/tool-calls.ts';
import { compactSummaryIn } from '../compact-summary.ts';
import { answerWordsOf, withoutReason } from './answer-words.ts';
import { SUBAGENT_PREFIX } from './paths.ts';
import { SavedQueue } from './queue.ts';
import { InternalRow, Row, type LinkedRow, type RowOf } from './row.ts';
import { SavedTurns } from './saved-turns.ts';
import { freshState, type ReaderState, type SavedSubagent } from './state.ts';
import { inlineSubagentOf, readSubagentFile } from './subagents.ts';
import type { PromptContent } from './user-words.ts';
import { allWordsOf, isInjected, type UserWords, userWordsOf } from './user-words.ts';

type Origin = RowOf<'user'>['origin'];

const AgentResult = z.object({ agentId: z.string() });
const REJECTED = /^The user doesn't want to (proceed|take this action)/;
const MAX_SUMMARIES = 100;

let compiledRow: typeof Row | undefined;

/** Turns the rows of a saved session into the events that Parley would have made of it live. */
export class SessionReader implements TranscriptReader {
  readonly #host: TranscriptHost;
  readonly #state: ReaderState;
  readonly #turns: SavedTurns;
  readonly #queue: SavedQueue;
  /** A subagent's file that was opened by itself. */
  readonly #isSubagentAlone: boolean;

  constructor(host: TranscriptHost, sessionID: string, state: ReaderState | null) {
    this.#host = host;
    this.#state = state ?? freshState();
    this.#isSubagentAlone = sessionID.startsWith(SUBAGENT_PREFIX);
    this.#turns = new SavedTurns(this.#state, host, sessionID);
    this.#queue = new SavedQueue(this.#state, host, this.#turns);
  }

  get state(): ReaderState {
    return { ...this.#state, calls: this.#turns.tools.unfinished };
  }

  get summary(): TranscriptSummary {
    const { folder, title, isTitleChosen, isConversation, turn, at } = this.#state;
    return {
      folder,
      title,
      isTitleChosen,
      isConversation,
      lastAt: at,
      isUnfinished: turn !== null || this.#backgroundCalls.length > 0 || this.#queue.owesWords,
    };
  }

  line(json: unknown, subagent?: SavedSubagent): boolean {
    const row = (compiledRow ??= z.compile(Row)).safeParse(json).data;
    if (row?.type === 'queue-operation') {
      // Parley's own queue is in the chat already.
      if (!subagent && (!this.#host.isOwn || this.#state.turn)) this.#queue.changed(row);
      return true;
    }
    if (row && !('uuid' in row)) return this.#title(row);
    const link = row ?? InternalRow.safeParse(json).data;
    if (link?.uuid && !subagent) this.#state.lastRowID = link.uuid;
    if (!link?.uuid || this.#host.turnOfRow(link.uuid) !== undefined) return link !== undefined;

    const state = this.#state;
    state.at = Date.parse(link.timestamp ?? '') || state.at;
    state.folder ??= link.cwd ?? null;
    if (subagent || (link.isSidechain && !this.#isSubagentAlone)) {
      if (row) this.#sideRow(row, subagent);
      this.#host.noteRow(link.uuid, state.lastTurnID);
      return true;
    }

    if (!state.isTitleChosen) state.title = state.summaries[link.uuid] ?? state.title;
    const parentID = (row?.type === 'system' && row.logicalParentUuid) || link.parentUuid;
    const isRoot = parentID === null && link.type !== 'system';
    const after = isRoot ? '' : ((parentID ? this.#host.turnOfRow(parentID) : undefined) ?? state.lastTurnID);
    const before = state.lastTurnID;
    if (this.#host.isOwn && link.entrypoint?.startsWith('sdk') && !this.#isFromOutside(row))
      this.#skip(link.uuid);
    else if (row) this.#mainRow(row, after);
    this.#host.noteRow(
      link.uuid,
      state.lastTurnID !== before || link.type === 'assistant' ? state.lastTurnID : after,
    );
    return true;
  }

  notice(notice: Notice): void {
    this.#turns.notice(notice);
  }

  pause(isOver: boolean): void {
    this.#readRunningSubagents();
    if (isOver) this.#queue.close();
    if (isOver || this.#state.turn?.outcome) this.#turns.end();
    for (const call of isOver ? this.#backgroundCalls : []) {
      this.#turns.finishReply(call.id);
      this.#turns.emit(taskEnding(call, 'stopped', { text: '' }), call.turnID);
      this.#state.givenUp.push(call.id);
    }
  }

  get #backgroundCalls(): TrackedCall[] {
    return this.#turns.tools.unfinished.flatMap(([, call]) =>
      call.isBackground && !this.#state.givenUp.includes(call.id) ? call : [],
    );
  }

  /** A script's `claude -p` marks its rows as Parley's process does, so its turns are known by a prompt that the chat lacks. */
  #isFromOutside(row: LinkedRow | undefined): boolean {
    if (row?.type !== 'user' || row.isMeta || row.isCompactSummary) return this.#state.turn !== null;
    if (this.#host.hasTurn(row.uuid)) return false;
    const isHuman = (row.origin?.kind ?? 'human') === 'human';
    return this.#state.turn !== null || (isHuman && userWordsOf(row.message.content).type === 'prompt');
  }

  /** The chat has this row already. A prompt's id is its turn's, so a rewind to that turn can still be followed. */
  #skip(rowID: string): void {
    this.#queue.forget();
    this.#turns.end();
    if (this.#host.hasTurn(rowID)) this.#state.lastTurnID = rowID;
  }

  #title(row: RowOf<'summary' | 'custom-title' | 'ai-title'>): true {
    const state = this.#state;
    if (row.type === 'custom-title') Object.assign(state, { title: row.customTitle, isTitleChosen: true });
    else if (state.isTitleChosen) return true;
    else if (row.type === 'ai-title') state.title = row.aiTitle;
    else if (this.#host.turnOfRow(row.leafUuid) !== undefined) state.title = row.summary;
    else if (Object.keys(state.summaries).length < MAX_SUMMARIES) state.summaries[row.leafUuid] = row.summary;
    return true;
  }

  #mainRow(row: LinkedRow, after: string): void {
    const turns = this.#turns;
    if (row.type === 'assistant') {
      this.#state.isConversation ||= row.message.model !== SYNTHETIC_MODEL;
      this.#queue.beforeReply();
      turns.reply(row, undefined);
    } else if (row.type === 'user' && row.isCompactSummary) {
      const summary = compactSummaryIn(row.message.content);
      if (summary && this.#state.turn) turns.emit(summary, turns.open(row.uuid).id);
    } else if (row.type === 'user') {
      if (!this.#results(row))
        return row.isMeta ? undefined : this.#content(row.uuid, row.message.content, row.origin, after);
      if (this.#state.turn) this.#state.turn.lastAt = this.#state.at;
      const typed = answerWordsOf(row);
      if (typed.length === 0) return;
      this.#queue.delivered(typed, false);
      turns.steer(row.uuid, typed);
    } else if (row.type === 'attachment') {
      if (row.attachment) this.#content(row.uuid, row.attachment.prompt, row.attachment.origin, null);
    } else if (row.type === 'system' && row.subtype === 'local_command') {
      this.#content(row.uuid, row.content ?? '', undefined, after);
    } else if (row.type === 'system' && row.subtype === 'compact_boundary') {
      const { trigger = 'auto', preTokens = null, postTokens = null } = row.compactMetadata ?? {};
      turns.finishReply('');
      turns.emit(
        { type: 'compactBoundary', boundary: { trigger, tokensBefore: preTokens, tokensAfter: postTokens } },
        turns.open(row.uuid).id,
      );
    }
  }

  /** `after` is null for words that came in the middle of a turn. */
  #content(rowID: string, content: PromptContent, origin: Origin, after: string | null): void {
    let place = after;
    for (const [index, words] of allWordsOf(content, origin?.kind).entries()) {
      // A row begins one turn at most, which has the row's id.
      const opensTurn = 'input' in words && place !== null;
      this.#words(
        opensTurn || (index === 0 && words.type !== 'commandOutput') ? rowID : `${rowID}/${index}`,
        words,
        origin,
        place,
      );
      if (opensTurn) place = null;
    }
  }

  #words(rowID: string, words: UserWords, origin: Origin, after: string | null): void {
    const [turns, state] = [this.#turns, this.#state];
    if ('input' in words) {
      if (after === null && this.#queue.hasShown(words.input)) return;
      this.#queue.delivered(words.input, after !== null);
    }
    if (words.type === 'commandOutput') return turns.print(rowID, words.text);
    if (words.type === 'interruption' && state.turn)
      Object.assign(state.turn, { outcome: 'stopped', lastAt: state.at });
    if (words.type === 'taskEnded') this.#taskEnded(words);
    // The agent's answer to this is a turn of its own.
    if (words.type === 'taskEnded' || isInjected(words, origin?.kind))
      return after !== null && state.turn?.outcome ? turns.end() : undefined;
    if (words.type !== 'prompt' && words.type !== 'command') return;

    state.isConversation ||= words.type === 'prompt';
    if (after === null) return turns.steer(rowID, words.input);
    this.#readRunningSubagents();
    turns.prompt(rowID, words.input, after);
    if (words.type === 'command' && state.turn) state.turn.outcome = 'completed';
  }

  #taskEnded({ taskID, toolUseID, status, summary }: Extract<UserWords, { type: 'taskEnded' }>): void {
    const subagent = this.#state.subagents.findLast(
      (own) => own.agentID === taskID || own.toolUseID === toolUseID,
    );
    if (subagent) this.#finishSubagent(subagent);
    const call = this.#turns.tools.find(toolUseID);
    if (!call?.isBackground) return;
    call.isBackground = false;
    this.#turns.emit(taskEnding(call, status, { text: summary }), call.turnID);
  }

  /** Returns whether the row was one of tool results. */
  #results(row: RowOf<'user'>): boolean {
    const { content } = row.message;
    const blocks = typeof content === 'string' ? [] : content.filter((block) => block.type === 'tool_result');
    for (const block of blocks) {
      const id = block.tool_use_id;
      const call = this.#turns.tools.find(id);
      if (!call?.request) continue;
      const subagent = this.#state.subagents.findLast(({ callID }) => callID === call.id);
      if (subagent) {
        subagent.agentID ??= AgentResult.safeParse(row.toolUseResult).data?.agentId ?? null;
        this.#finishSubagent(subagent);
        subagent.prompt = null;
      }
      const isRejected = typeof block.content === 'string' && REJECTED.test(block.content);
      const meta = {
        id,
        call_ended: row.toolCallEnded,
        non_execution_kind: row.toolDenialKind ?? (isRejected ? 'rejected' : undefined),
      };
      this.#turns.tools.result(call, withoutReason(block), {
        tool_use_result: row.toolUseResult,
        tool_result_meta: [meta],
      });
    }
    return blocks.length > 0;
  }

  #sideRow(row: LinkedRow, known: SavedSubagent | undefined): void {
    const subagent = known ?? inlineSubagentOf(this.#state.subagents, row);
    if (!subagent) return;
    if (!known) Object.assign(subagent, { lastRowID: row.uuid, prompt: null });
    if (row.type === 'assistant') this.#turns.reply(row, subagent);
    if (row.type !== 'user' || !this.#results(row)) return;
    const typed = answerWordsOf(row);
    if (typed.length > 0) this.#turns.aside(row.uuid, typed, subagent.turnID);
  }

  #readRunningSubagents(): void {
    const running = new Set(this.#turns.tools.unfinished.map(([, { id }]) => id));
    for (const subagent of this.#state.subagents)
      if (running.has(subagent.callID)) this.#readSubagent(subagent);
  }

  #readSubagent(subagent: SavedSubagent): void {
    const { at } = this.#state;
    readSubagentFile(this.#host, subagent, (json) => {
      if (!this.line(json, subagent))
        this.notice({ level: 'warning', text: 'A damaged line of a subagent’s transcript was skipped.' });
    });
    this.#state.at = at;
  }

  #finishSubagent(subagent: SavedSubagent): void {
    this.#readSubagent(subagent);
    this.#turns.finishReply(subagent.callID);
  }
}
