import { z } from 'zod';
import type { AgentInput, Notice } from '../../../model/index.ts';
import { errorKindOf } from '../../common/errors.ts';
import {
  type CallResult,
  freshHistory,
  type HistoryState,
  HistoryWriter,
} from '../../common/history-writer.ts';
import { optional, ParsedJSON } from '../../common/lenient.ts';
import { attachmentInput, inPromptOrder, textInput } from '../../common/saved-parts.ts';
import type { CallRequest } from '../../common/turn-writer.ts';
import type {
  TranscriptHost,
  TranscriptReader,
  TranscriptReaders,
  TranscriptSummary,
} from '../../saved-transcripts.ts';
import { savedOutput, savedRequest } from './saved-calls.ts';

const text = optional(z.string());
/** Some tools that rewrite JSON put its numbers in quotes. */
const Numeric = z.union([z.number(), z.string().regex(z.regexes.number).transform(Number)]);
const number = optional(Numeric);
const count = Numeric.catch(0);
const span = optional(z.object({ start: number, end: number }));

const Session = z.object({
  info: z.object({
    id: z.string().startsWith('ses'),
    directory: z.string(),
    title: text,
    time: z.object({ created: Numeric, archived: number }),
  }),
  /** An export has them here, and the database gives each as a line. */
  messages: z.array(z.unknown()).catch([]),
});

const ToolState = z.object({
  status: z.string(),
  input: ParsedJSON.default({}),
  output: text,
  error: text,
  time: span,
  metadata: z
    .object({
      exit: number,
      diff: text,
      output: text,
      display: optional(z.object({ text: z.string(), lineStart: Numeric })),
    })
    .catch({}),
});

const Part = z.object({
  id: z.string(),
  type: z.string(),
  text,
  /** OpenCode wrote it, such as the content of a file that the prompt names. */
  synthetic: optional(z.boolean()),
  time: span,
  url: text,
  filename: text,
  /** Of a command that runs in a subagent. */
  prompt: text,
  auto: optional(z.boolean()),
  tool: text,
  state: optional(ToolState),
});
type Part = z.infer<typeof Part>;

const Message = z.object({
  info: z.object({
    id: z.string(),
    role: z.enum(['user', 'assistant']),
    time: z.object({ created: Numeric, completed: number }),
    modelID: text,
    finish: text,
    summary: optional(z.boolean()),
    error: optional(
      z.object({ name: z.string(), data: z.object({ message: text, statusCode: number }).catch({}) }),
    ),
    tokens: optional(
      z.object({
        input: count,
        output: count,
        reasoning: count,
        cache: z.object({ read: count, write: count }),
      }),
    ),
  }),
  parts: z.array(Part),
});
type Message = z.infer<typeof Message>;

const UNNAMED = /^New session - \d{4}-/;
const REFUSED = /^The user (rejected permission|has specified a rule|dismissed)/;
const REASON = /^The user rejected permission[^\n]*? with the following feedback: ([^]*)/;
const ABORTED = /<(shell|bash)_metadata>\nUser aborted the command\n<\/\1_metadata>\s*$/;

function resultOf(
  request: CallRequest,
  { error, output = '', metadata }: z.infer<typeof ToolState>,
): CallResult {
  if (error !== undefined) {
    const kind = REFUSED.test(error) ? 'denied' : error === 'Tool execution aborted' ? 'stopped' : 'error';
    return { output: { text: kind === 'error' ? error : '' }, failure: { kind } };
  }
  if (ABORTED.test(output)) return { output: { text: metadata.output ?? '' }, failure: { kind: 'stopped' } };
  if (metadata.exit) return { output: { text: output }, failure: { kind: 'error', exitCode: metadata.exit } };
  if (metadata.display)
    return { output: { text: metadata.display.text, firstLine: metadata.display.lineStart } };
  return { output: savedOutput(request, output, metadata.diff) };
}

function inputOf({ type, text = '', synthetic, url = '', filename, prompt = '' }: Part): AgentInput[] {
  if (type === 'file') return attachmentInput(url, filename);
  return synthetic ? [] : textInput(type === 'subtask' ? prompt : text);
}

/** It is stored, so a new field must be optional. */
interface OpenCodeState extends HistoryState {
  createdAt: number;
  isArchived: boolean;
  /** A fork begins with copies of older messages, and is a conversation of its own only once it goes on. */
  hasOwnPrompt: boolean;
}

/** Reads an OpenCode session. Its messages change in place, so it is read from the start each time. */
class OpenCodeReader implements TranscriptReader {
  readonly state: OpenCodeState;
  readonly #writer: HistoryWriter;

  constructor(host: TranscriptHost, sessionID: string, state: OpenCodeState | null) {
    this.state = state ?? { ...freshHistory(), createdAt: 0, isArchived: false, hasOwnPrompt: false };
    this.#writer = new HistoryWriter(this.state, host, sessionID, 'inFork');
  }

  get summary(): TranscriptSummary {
    const [{ summary }, { isArchived, hasOwnPrompt }] = [this.#writer, this.state];
    return { ...summary, isArchived, isConversation: summary.isConversation && hasOwnPrompt };
  }

  restart(): void {
    this.#writer.restart();
  }

  line(json: unknown): boolean {
    const message = Message.safeParse(json).data;
    if (message) {
      this.#writer.setTime(message.info.time.created);
      if (message.info.role === 'user') this.#prompt(message);
      else this.#reply(message);
      return true;
    }
    const { info, messages = [] } = Session.safeParse(json).data ?? {};
    if (!info) return false;
    Object.assign(this.state, {
      folder: info.directory,
      title: info.title && !UNNAMED.test(info.title) ? info.title : null,
      createdAt: info.time.created,
      isArchived: info.time.archived !== undefined,
    });
    return messages.map((each) => this.line(each)).every(Boolean);
  }

  notice(notice: Notice): void {
    this.#writer.notice(notice);
  }

  pause(isOver: boolean): void {
    this.#writer.pause(isOver);
  }

  #prompt({ info: { id, time }, parts }: Message): void {
    this.state.hasOwnPrompt ||= time.created >= this.state.createdAt;
    const compaction = parts.find(({ type }) => type === 'compaction');
    if (compaction) this.#writer.compacted(id, compaction.auto ? 'auto' : 'manual');
    else this.#writer.prompt(id, inPromptOrder(parts.flatMap(inputOf)));
  }

  #reply({ info: { id, time, modelID, finish, summary, error, tokens }, parts }: Message): void {
    const writer = this.#writer;
    this.state.model = modelID ?? this.state.model;
    for (const part of parts) {
      const { start, end } = part.time ?? {};
      const text = end || time.completed ? (part.text ?? '') : '';
      writer.setTime(start);
      if (part.type === 'reasoning') writer.thinking(part.id, text, start && end ? end - start : 0);
      if (part.type === 'text') writer[summary ? 'compactSummary' : 'text'](part.id, text);
      if (part.type === 'tool') this.#call(part);
    }
    if (!time.completed) return writer.mayEnd(null);
    writer.setTime(time.completed);
    if (tokens)
      writer.counted(`${id}/tokens`, {
        inputTokens: tokens.input,
        outputTokens: tokens.output + tokens.reasoning,
        cacheReadTokens: tokens.cache.read,
        cacheWriteTokens: tokens.cache.write,
      });
    if (error?.name === 'MessageAbortedError') writer.mayEnd('stopped');
    else if (error)
      writer.mayEnd({
        kind: errorKindOf(error.data.statusCode ?? null),
        message: error.data.message ?? error.name,
      });
    else writer.mayEnd(finish === 'tool-calls' && !parts.some(endsTurn) ? null : 'completed');
  }

  #call({ id, tool = '', state }: Part): void {
    if (!state || state.status === 'pending') return;
    const [writer, request] = [this.#writer, savedRequest(tool, state.input)];
    writer.setTime(state.time?.start);
    writer.startCall(id, request);
    if (state.status === 'running') return;
    writer.setTime(state.time?.end);
    writer.endCall(id, request, resultOf(request, state));
    writer.steer(`${id}/reason`, textInput(REASON.exec(state.error ?? '')?.[1] ?? ''));
  }
}

/** OpenCode stops at a refusal that gives no reason. */
const endsTurn = ({ state }: Part): boolean => /^The user rejected permission[^:]*$/.test(state?.error ?? '');

export const readers: TranscriptReaders = {
  recognize(json) {
    const session = Session.safeParse(json).data;
    return session ? { kind: 'session', id: session.info.id } : null;
  },
  sessionReader: (host, sessionID, state) =>
    new OpenCodeReader(host, sessionID, state as OpenCodeState | null),
};
