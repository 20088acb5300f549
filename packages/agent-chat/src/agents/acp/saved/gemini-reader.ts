import { z } from 'zod';
import type { AgentInput, Notice } from '../../../model/index.ts';
import {
  type CallResult,
  freshHistory,
  type HistoryState,
  HistoryWriter,
} from '../../common/history-writer.ts';
import { optional, ParsedJSON } from '../../common/lenient.ts';
import { attachmentInput, checksum, inPromptOrder, textInput } from '../../common/saved-parts.ts';
import type { CallRequest } from '../../common/turn-writer.ts';
import type {
  TranscriptHost,
  TranscriptReader,
  TranscriptReaders,
  TranscriptSummary,
} from '../../saved-transcripts.ts';
import { savedOutput, savedRequest } from './saved-calls.ts';

const text = optional(z.string());
const count = z.number().catch(0);

const Response = z.object({ output: text, error: text });
type Response = z.infer<typeof Response>;

const Part = z.preprocess(
  (part) => (typeof part === 'string' ? { text: part } : part),
  z.object({
    text,
    thought: optional(z.boolean()),
    inlineData: optional(z.object({ mimeType: z.string(), data: z.string() })),
    functionResponse: optional(z.object({ id: text, response: Response })),
  }),
);
const Parts = z.union([z.array(Part), Part.transform((part) => [part])]).catch([]);

const Call = z.object({
  id: z.string(),
  name: z.string(),
  args: ParsedJSON.default({}),
  status: z.string(),
  timestamp: text,
  result: Parts,
  resultDisplay: optional(z.object({ fileDiff: z.string() })),
});

const Message = z.object({
  id: z.string(),
  type: z.enum(['user', 'gemini', 'info', 'warning', 'error']),
  timestamp: text,
  model: text,
  content: Parts,
  /** The prompt as typed, where the model got it with its files filled in. */
  displayContent: Parts,
  thoughts: z.array(z.object({ subject: text, description: text })).catch([]),
  toolCalls: z.array(Call).catch([]),
  tokens: optional(z.object({ input: count, output: count, cached: count, thoughts: count })),
});
type Message = z.infer<typeof Message>;

const Fields = z.object({ summary: text, startTime: text, messages: optional(z.array(z.unknown())) });
const Header = Fields.extend({ sessionId: z.string(), projectHash: z.string(), kind: text });
const Change = z.union([z.object({ $set: Fields }), z.object({ $rewindTo: z.string() })]);

const FROM_GEMINI = /^\s*<(session_context|hook_context|state_snapshot)>/;
const STAND_IN_REPLY =
  /^(\[The previous response was interrupted.*\]|Got it\. Thanks for the (additional )?context!)$/;
const REFERENCED_FILES = /^\s*--- Content from referenced files ---/;
const FOLDER = /\*\*Workspace Directories:\*\*\s+- (\/.*)|working in the directory: (\/.*)/;
const UNTRUSTED = /^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/;
const SHELL_TRAILER = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

const textOf = (parts: z.infer<typeof Parts>): string =>
  parts.flatMap(({ text, thought }) => (thought ? [] : (text ?? []))).join('');

const keyOfWords = (text: string): string => `words ${checksum(text.trim())}`;

/** A command's output comes between labelled lines. */
function shellResult(told: string): CallResult {
  if (told.startsWith('Command was cancelled by user'))
    return { output: { text: told.split('\n').slice(1).join('\n') }, failure: { kind: 'stopped' } };
  const [lines, trailer] = [
    told.replace(/^(?:Command: [^]*?\nDirectory: .*\n)?Output: /, '').split('\n'),
    [] as string[],
  ];
  while (SHELL_TRAILER.test(lines.at(-1) ?? '')) trailer.push(lines.pop() ?? '');
  const exitCode = Number(/^Exit Code: (\d+)/m.exec(trailer.join('\n'))?.[1]);
  const output = { text: lines.join('\n').replace(/^\(empty\)$/, '') };
  return exitCode ? { output, failure: { kind: 'error', exitCode } } : { output };
}

function resultOf(request: CallRequest, { output = '', error }: Response, diff?: string): CallResult {
  if (error !== undefined) {
    const isDenied = /cancell?ed by the user|User (denied|did not allow)|denied by policy/.test(error);
    const kind = isDenied ? 'denied' : /cancell?ed|interrupted/i.test(error) ? 'stopped' : 'error';
    return { output: { text: kind === 'error' ? error : '' }, failure: { kind } };
  }
  const told = UNTRUSTED.exec(output)?.[1] ?? output;
  return request.kind === 'execute' ? shellResult(told) : { output: savedOutput(request, told, diff) };
}

function inputOf({ content, displayContent }: Message): AgentInput[] {
  const parts = displayContent.length > 0 ? displayContent : content;
  const end = parts.findIndex(({ text = '' }) => REFERENCED_FILES.test(text));
  const typed = parts
    .slice(0, end === -1 ? undefined : end)
    .filter(({ text = '' }) => !FROM_GEMINI.test(text));
  const images = content.flatMap(({ inlineData: image }) =>
    image ? attachmentInput(`data:${image.mimeType};base64,${image.data}`) : [],
  );
  return inPromptOrder([...images, ...typed.flatMap(({ text = '' }) => textInput(text))]);
}

/** It is stored, so a new field must be optional. */
interface GeminiState extends HistoryState {
  /** A call that the user refused ends only in the next message. */
  calls: [id: string, key: string, request: CallRequest][];
  /** A prompt in the words of an earlier one, until the next line tells whether it is a copy. */
  repeated: { id: string; at: number; input: AgentInput[] } | null;
}

/** Reads Gemini CLI's log of a session, in which a message is written again whenever it changes. */
class GeminiReader implements TranscriptReader {
  readonly state: GeminiState;
  readonly #host: TranscriptHost;
  readonly #writer: HistoryWriter;

  constructor(host: TranscriptHost, sessionID: string, state: GeminiState | null) {
    this.state = state ?? { ...freshHistory(), calls: [], repeated: null };
    this.#host = host;
    this.#writer = new HistoryWriter(this.state, host, sessionID, 'inPlace');
  }

  get summary(): TranscriptSummary {
    return this.#writer.summary;
  }

  line(json: unknown): boolean {
    const message = Message.safeParse(json).data;
    const isCopy = message?.type === 'gemini' && this.#isCopy(message);
    const isPatch = !message && typeof json === 'object' && json !== null && '$patch' in json;
    this.#settleRepeated(isCopy || isPatch);
    // A patch brings messages that the file has into line with what the model is sent.
    if (isCopy || isPatch) return true;
    if (message) this.#message(message);
    const change = message ? undefined : (Change.safeParse(json).data ?? Header.safeParse(json).data);
    if (!change) return message !== undefined;
    if ('$rewindTo' in change) {
      if (this.#writer.once(`rewind ${change.$rewindTo}`)) this.#writer.dropTurn(change.$rewindTo);
    } else {
      const { summary, startTime, messages = [] } = '$set' in change ? change.$set : change;
      this.#writer.setTime(startTime);
      this.state.title = summary ?? this.state.title;
      this.state.folder ??= this.#host.readNote('../.project_root')?.trim() ?? null;
      return messages.map((each) => this.line(each)).every(Boolean);
    }
    return true;
  }

  notice(notice: Notice): void {
    this.#writer.notice(notice);
  }

  pause(isOver: boolean): void {
    this.#settleRepeated(false);
    this.#writer.pause(isOver);
  }

  /** When it compacts, Gemini CLI writes the turns that it keeps again, with new ids and no model. */
  #isCopy({ id, model, tokens, toolCalls, content }: Message): boolean {
    if (model || tokens || toolCalls.length > 0) return false;
    const text = textOf(content);
    return text === '' || (!this.#writer.has(id) && this.#writer.has(keyOfWords(text)));
  }

  #settleRepeated(isCopy: boolean): void {
    const { repeated } = this.state;
    this.state.repeated = null;
    if (!repeated) return;
    this.#writer.setTime(repeated.at);
    if (isCopy) this.#writer.once(repeated.id);
    else this.#writer.prompt(repeated.id, repeated.input);
  }

  #message(message: Message): void {
    const [writer, { id, type }, text] = [this.#writer, message, textOf(message.content)];
    writer.setTime(message.timestamp);
    if (type === 'user') this.#fromUser(message, text);
    else if (type === 'gemini') this.#reply(message, text);
    else if (type === 'info' && text === 'Request cancelled.' && writer.once(id)) writer.end('stopped');
    else if (type === 'error' && writer.once(id)) writer.notice({ level: 'warning', text });
  }

  #fromUser(message: Message, text: string): void {
    const [writer, { id, content }] = [this.#writer, message];
    if (text.startsWith('<session_context>'))
      this.state.folder ??= FOLDER.exec(text)?.slice(1).join('') ?? null;
    if (text.trimStart().startsWith('<state_snapshot>')) {
      writer.compacted(id, 'auto');
      return writer.mayEnd('completed');
    }
    const responses = content.flatMap(({ functionResponse }) => functionResponse ?? []);
    for (const { id: callID, response } of responses) {
      const [, key, request] = this.state.calls.find(([each]) => each === callID) ?? [];
      if (key && request) writer.endCall(key, request, resultOf(request, response));
    }
    this.state.calls = [];
    // What a tool has read can come as an image beside its response.
    if (responses.length > 0)
      writer.steer(
        id,
        inputOf(message).filter((part) => part.type === 'text' && !part.text.startsWith('Binary content')),
      );
    else if (writer.once(keyOfWords(text))) writer.prompt(id, inputOf(message), text.startsWith('/'));
    else this.state.repeated = { id, at: this.state.at, input: inputOf(message) };
  }

  #reply({ id, model, thoughts, toolCalls, tokens }: Message, text: string): void {
    const writer = this.#writer;
    this.state.model = model ?? this.state.model;
    const thinking = thoughts.map(({ subject, description }) =>
      [subject && `**${subject}**`, description].filter(Boolean).join('\n'),
    );
    writer.thinking(`${id}/thinking`, thinking.join('\n\n'));
    if (!STAND_IN_REPLY.test(text)) writer.text(id, text);
    writer.once(keyOfWords(text));
    for (const call of toolCalls) {
      const [key, request] = [`${id}/${call.id}`, savedRequest(call.name, call.args)];
      const response = call.result.find((part) => part.functionResponse)?.functionResponse?.response;
      const unsaid = { success: {}, error: { error: '' }, cancelled: { error: 'cancelled' } }[call.status];
      const outcome = response ?? unsaid;
      writer.startCall(key, request);
      writer.setTime(call.timestamp);
      if (outcome) writer.endCall(key, request, resultOf(request, outcome, call.resultDisplay?.fileDiff));
      else this.state.calls.push([call.id, key, request]);
    }
    if (tokens)
      writer.counted(`${id}/tokens`, {
        inputTokens: Math.max(0, tokens.input - tokens.cached),
        outputTokens: tokens.output + tokens.thoughts,
        cacheReadTokens: tokens.cached,
        cacheWriteTokens: 0,
      });
  }
}

export const readers: TranscriptReaders = {
  recognize(json) {
    const header = Header.safeParse(json).data;
    return header ? { kind: 'session', id: header.sessionId, isUnlisted: header.kind === 'subagent' } : null;
  },
  sessionReader: (host, sessionID, state) => new GeminiReader(host, sessionID, state as GeminiState | null),
};
