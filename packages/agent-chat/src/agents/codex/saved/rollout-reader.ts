import type { AgentInput, Notice } from '../../../model/index.ts';
import { freshHistory, type HistoryState, HistoryWriter } from '../../common/history-writer.ts';
import { attachmentInput, parsedJSON, textInput } from '../../common/saved-parts.ts';
import type { TranscriptHost, TranscriptReader, TranscriptSummary } from '../../saved-transcripts.ts';
import {
  failureOfItem,
  isTool,
  outputOfItem,
  requestsOf,
  shellRequest,
  subagentsNamedBy,
  textOfMessage,
  type ToolItem,
} from '../tools.ts';
import { endingOf, usageOf } from '../vocabulary.ts';
import {
  Envelope,
  Event,
  type Header,
  headerOf,
  Parts,
  ResponseItem,
  textOfParts,
  ThreadName,
  TurnContext,
  WholeSession,
} from './line.ts';
import { type ModelCall, requestsOfCall, resultOfCall } from './model-calls.ts';
import { itemOf } from './saved-items.ts';
import { folderIn, inputOfParts, shellCommandIn, typedParts } from './user-message.ts';

/** These only wait for a command, whose own card has all of its output. */
const POLL = /^(write_stdin|wait)$/;
const STILL_RUNNING = /^Script running|^Chunk ID.*\n.*\nProcess running/;
const IN_CODEX_HOME = /\/(?:archived_sessions|sessions(\/\d+\/\d+\/\d+)?)\/[^/]+$/;
const MAX_TWIN_LENGTH = 200;

/** Where the reader is in the file. */
interface Place {
  hasHeader: boolean;
  /** A newer rollout saves the items that Codex showed. An older one must be read from what the model saw. */
  hasItems: boolean;
  /** A turn that Codex has marked the start of, and will mark the end of. */
  task: 'begun' | 'prompted' | null;
  /** Few lines have ids, so a prompt is known by its time, and the rest by their order after it. */
  promptKey: string;
  promptTime: string;
  promptsAtTime: number;
  count: number;
  /** An older rollout has most messages twice: as an event, and as what the model saw. */
  twin: { kind: string; isEvent: boolean; text: string } | null;
  calls: [id: string, call: ModelCall & { isShown: boolean }][];
}

/** It is stored, so a new field must be optional. */
export interface RolloutState extends HistoryState {
  place: Place;
  namesOffset: number;
}

const freshPlace = (): Place => ({
  hasHeader: false,
  hasItems: false,
  task: null,
  promptKey: 'start',
  promptTime: '',
  promptsAtTime: 0,
  count: 0,
  twin: null,
  calls: [],
});

/** Reads the file in which Codex saves a thread. */
export class RolloutReader implements TranscriptReader {
  readonly state: RolloutState;
  readonly #host: TranscriptHost;
  readonly #threadID: string;
  readonly #writer: HistoryWriter;

  constructor(host: TranscriptHost, threadID: string, state: RolloutState | null) {
    this.state = state ?? { ...freshHistory(), place: freshPlace(), namesOffset: 0 };
    this.#host = host;
    this.#threadID = threadID;
    this.#writer = new HistoryWriter(this.state, host, threadID, 'inFork');
  }

  get summary(): TranscriptSummary {
    return { ...this.#writer.summary, isArchived: /\/archived_sessions\/[^/]+$/.test(this.#host.path) };
  }

  restart(): void {
    this.state.place = freshPlace();
    this.#writer.restart();
  }

  line(json: unknown): boolean {
    const { type, record_type, timestamp, payload } = Envelope.safeParse(json).data ?? {};
    this.#writer.setTime(timestamp);
    if (type === 'event_msg') this.#event(Event.safeParse(payload).data);
    else if (type === 'response_item') this.#response(ResponseItem.safeParse(payload).data);
    else if (type === 'turn_context') this.state.model = TurnContext.parse(payload).model ?? this.state.model;
    else if (type === 'compacted')
      this.#writer.compacted(this.#nextKey(), this.#place.task === 'begun' ? 'manual' : 'auto');
    else if (type === undefined || type === 'session_meta')
      return this.#header(headerOf(json), json) || record_type !== undefined;
    else if (payload === undefined) this.#response(ResponseItem.safeParse(json).data);
    return true;
  }

  notice(notice: Notice): void {
    this.#writer.notice(notice);
  }

  pause(isOver: boolean): void {
    if (isOver) this.#showUnanswered();
    if (isOver || !this.#place.task) this.#writer.pause(isOver);
    const [isAtHome, day] = IN_CODEX_HOME.exec(this.#host.path) ?? [];
    if (!isAtHome) return;
    const names = `${day ? '../../../' : ''}../session_index.jsonl`;
    this.state.namesOffset = this.#host.read(names, this.state.namesOffset, (json) => {
      const name = ThreadName.safeParse(json).data;
      if (name?.id === this.#threadID) this.state.title = name.thread_name;
    });
  }

  get #place(): Place {
    return this.state.place;
  }

  #nextKey(): string {
    return `${this.#place.promptKey}/${++this.#place.count}`;
  }

  #header(header: Header | undefined, json: unknown): boolean {
    if (!header) return false;
    const place = this.#place;
    this.#writer.setTime(header.timestamp);
    if (header.id === this.#threadID || !this.state.folder)
      this.state.folder = header.cwd ?? this.state.folder;
    if (header.history_base && !place.hasHeader && this.#writer.once('no base'))
      this.notice({
        level: 'warning',
        text: 'This conversation begins in another of Codex’s files, which was not found.',
      });
    Object.assign(place, { hasHeader: true, hasItems: header.history_mode === 'paginated' });
    for (const item of WholeSession.safeParse(json).data?.items ?? []) this.line(item);
    return true;
  }

  #event(event: Event | undefined): void {
    const [writer, place] = [this.#writer, this.#place];
    switch (event?.type) {
      case 'task_started':
        this.#showUnanswered();
        writer.end();
        place.task = 'begun';
        this.state.agentTurnID = event.turn_id ?? null;
        return;
      case 'task_complete':
        return this.#endTask(event.error ? 'failed' : 'completed', event.error);
      case 'error':
        return this.#endTask('failed', event);
      case 'turn_aborted':
        return this.#endTask('interrupted');
      case 'thread_rolled_back':
        for (let left = Math.min(event.num_turns, 10_000); left > 0; left--) writer.dropTurn();
        return;
      case 'user_message':
        if (!this.#isTwin('prompt', true, event.message))
          this.#prompt([
            ...[...event.images, ...event.local_images].flatMap((url) => attachmentInput(url)),
            ...textInput(event.message),
          ]);
        return;
      case 'agent_message':
        return this.#said('text', true, event.message);
      case 'agent_reasoning':
        return this.#said('thinking', true, event.text);
      case 'patch_apply_end': {
        const status = event.success ? 'completed' : 'failed';
        return this.#item({ type: 'FileChange', id: event.call_id, changes: event.changes, status }, 0);
      }
      case 'item_completed': {
        const { item, started_at_ms: from, completed_at_ms: to } = event;
        return place.hasItems || item.type === 'Plan'
          ? this.#item(item, from && to ? to - from : 0)
          : undefined;
      }
      case 'token_count': {
        const { total_token_usage: total, last_token_usage: last } = event.info;
        const usage = usageOf({
          inputTokens: last.input_tokens,
          cachedInputTokens: last.cached_input_tokens,
          cacheWriteInputTokens: last.cache_write_input_tokens,
          outputTokens: last.output_tokens,
        });
        // The same count is told again along with a change of the rate limits.
        return writer.counted(`tokens ${total.total_tokens}`, usage);
      }
      case undefined:
    }
  }

  #endTask(status: string, error?: { message: string }): void {
    this.#showUnanswered();
    this.#writer.end(endingOf({ id: '', status, error }));
    Object.assign(this.#place, { task: null, twin: null });
  }

  #prompt(input: readonly AgentInput[], isCommand = false): void {
    const [place, time] = [this.#place, String(this.state.at)];
    place.promptsAtTime = time === place.promptTime ? place.promptsAtTime + 1 : 0;
    Object.assign(place, { promptTime: time, promptKey: `${time}.${place.promptsAtTime}`, count: 0 });
    if (place.task === 'prompted') return this.#writer.steer(place.promptKey, input);
    this.#writer.prompt(place.promptKey, input, isCommand);
    if (place.task) place.task = 'prompted';
  }

  #isTwin(kind: string, isEvent: boolean, whole: string): boolean {
    const [last, text] = [this.#place.twin, whole.trim().slice(0, MAX_TWIN_LENGTH)];
    const isTwin = last?.kind === kind && last.isEvent !== isEvent && (kind !== 'text' || last.text === text);
    // One piece of reasoning can be several events.
    if (!isTwin || kind !== 'thinking' || !isEvent)
      this.#place.twin = isTwin ? null : { kind, isEvent, text };
    return isTwin;
  }

  #said(kind: 'text' | 'thinking', isEvent: boolean, text: string): void {
    if (text !== '' && !this.#isTwin(kind, isEvent, text)) this.#writer[kind](this.#nextKey(), text);
  }

  #item(saved: Parameters<typeof itemOf>[0], durationMs: number): void {
    const writer = this.#writer;
    if (saved.type === 'UserMessage') return this.#prompt(inputOfParts(Parts.catch([]).parse(saved.content)));
    const item = itemOf(saved);
    if (!item) return;
    if (item.type === 'agentMessage') return writer.text(this.#nextKey(), textOfMessage(item));
    if (item.type === 'plan') return writer.text(this.#nextKey(), item.text);
    if (item.type === 'reasoning')
      return writer.thinking(this.#nextKey(), [...item.summary, ...item.content].join('\n\n'), durationMs);
    if (item.type === 'commandExecution' && saved.source === 'user_shell')
      this.#prompt(textInput(`!${item.command}`), true);
    if (item.type === 'enteredReviewMode') this.#prompt(textInput('/review'));

    // A script's calls have ids of their own.
    for (const [id, call] of this.#place.calls) call.isShown ||= id === item.id || call.name === 'exec';
    for (const { id, request, isNew } of subagentsNamedBy(item))
      if (isNew) writer.endCall(`subagent ${id}`, request, { output: { text: '' } });
    if (isTool(item)) this.#tool(item, durationMs);
  }

  #tool(item: ToolItem, durationMs: number): void {
    for (const [index, request] of requestsOf(item).entries()) {
      const result = { output: outputOfItem(item, request), failure: failureOfItem(item) };
      this.#writer.endCall(this.#callKey(item.id, index), request, result, durationMs);
    }
  }

  /** Some providers use the same ids in every turn. */
  #callKey(id: string, index: number): string {
    return `${this.#place.promptKey}/${id}/${index}`;
  }

  #response(item: ResponseItem | undefined): void {
    if (!item) return;
    switch (item.type) {
      case 'function_call':
      case 'custom_tool_call': {
        const name = item.namespace?.startsWith('mcp__')
          ? `${item.namespace.replace(/__$/, '')}__${item.name}`
          : item.name;
        const input = 'input' in item ? item.input : (parsedJSON(item.arguments) ?? item.arguments);
        return this.#called(item.call_id, { name, input });
      }
      case 'local_shell_call':
        return this.#called(item.call_id, { name: 'local_shell', input: item.action });
      case 'function_call_output':
      case 'custom_tool_call_output':
        return this.#returned(item.call_id, item.output);
      default:
        if (!this.#place.hasItems) this.#seenByModel(item);
    }
  }

  #seenByModel(item: Extract<ResponseItem, { type: 'message' | 'reasoning' | 'web_search_call' }>): void {
    if (item.type === 'reasoning')
      return this.#said('thinking', false, textOfParts([...item.summary, ...item.content], '\n\n'));
    if (item.type === 'web_search_call')
      return this.#tool(
        { type: 'webSearch', id: this.#nextKey(), query: item.action?.query ?? item.action?.url ?? '' },
        0,
      );
    const text = textOfParts(item.content);
    if (item.role === 'assistant') return this.#said('text', false, text);
    if (item.role !== 'user') return;

    this.state.folder ??= folderIn(text) ?? null;
    const [shell, typed] = [shellCommandIn(text), inputOfParts(typedParts(item.content))];
    if (shell) {
      const request = shellRequest(shell.command);
      this.#prompt(textInput(`!${shell.command}`), true);
      this.#writer.endCall(this.#nextKey(), request, resultOfCall(request, shell.told));
      this.#writer.mayEnd('completed');
    } else if (typed.length > 0 && !this.#isTwin('prompt', false, text)) this.#prompt(typed);
  }

  #called(id: string, call: ModelCall): void {
    const place = this.#place;
    place.twin = null;
    place.calls.push([id, { ...call, isShown: place.hasItems && POLL.test(call.name) }]);
    this.#writer.mayEnd(null);
  }

  /** Codex makes no item for some calls, such as one that the sandbox stopped at once. */
  #returned(id: string, told: string): void {
    const { calls, hasItems } = this.#place;
    const index = calls.findIndex(([each]) => each === id);
    const [, call] = calls[index] ?? [];
    if (!call) return;
    // Its item comes when it ends.
    if (hasItems && (STILL_RUNNING.test(told) || told.startsWith('aborted by user'))) return;
    calls.splice(index, 1);
    for (const [index, request] of call.isShown ? [] : requestsOfCall(call).entries())
      this.#writer.endCall(this.#callKey(id, index), request, resultOfCall(request, told));
  }

  /** The turn's end shows them as stopped. */
  #showUnanswered(): void {
    for (const [id, call] of this.#place.calls.splice(0))
      for (const [index, request] of call.isShown ? [] : requestsOfCall(call).entries())
        this.#writer.endCall(this.#callKey(id, index), request, {
          output: { text: '' },
          failure: { kind: 'stopped' },
        });
  }
}
