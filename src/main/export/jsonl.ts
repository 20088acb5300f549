// A header, then each event on a line, and each long output after the event that has its start.

import { type Notice, SessionID, type ToolCallID, type TurnID } from '@parley/agent-chat';
import {
  AgentKind,
  AgentStreamEvent,
  closingEvents,
  EMPTY_HEAD,
  MAX_INLINE_OUTPUT,
  reduceHead,
  toolCallOf,
} from '@parley/agent-chat';
import { agentOfKind, type TranscriptReader, type TranscriptSummary } from '@parley/agent-chat/agents';
import { z } from 'zod';
import type { ChatSummary } from '../../preload/contract.ts';
import type { ChatReader } from '../journal/reader.ts';

const VERSION = 1;

const Header = z.object({
  type: z.literal('parley'),
  version: z.number(),
  title: z.string().nullable(),
  folder: z.string(),
  agentKind: AgentKind,
  original: z.object({ id: SessionID, updatedAt: z.number() }).optional(),
});

const WholeOutput = z.object({ type: z.literal('wholeOutput'), id: z.string(), text: z.string() });

export function exportHeaderOf(json: unknown): z.infer<typeof Header> | undefined {
  const header = Header.safeParse(json).data;
  if (header && header.version > VERSION)
    throw new Error('This chat was exported by a newer version of Parley. Update Parley to open it.');
  if (header) agentOfKind(header.agentKind);
  return header;
}

const line = (value: object): string => `${JSON.stringify(value)}\n`;

export function* jsonlOf(
  { id, updatedAt, title, folder, agentKind }: ChatSummary,
  chat: ChatReader,
): Generator<string> {
  yield line({
    type: 'parley',
    version: VERSION,
    title,
    folder,
    agentKind,
    original: { id, updatedAt },
  } satisfies z.infer<typeof Header>);
  for (const turn of chat.turns()) {
    let text = '';
    for (const event of chat.events(turn)) {
      const output =
        event.type === 'toolCallCompleted'
          ? event.output
          : event.type === 'toolCallFailed'
            ? event.error.output
            : null;
      const id = output?.overflow && toolCallOf(event);
      const whole = id ? chat.wholeOutput(id) : null;
      if (whole !== null) Object.assign(output ?? {}, { overflow: { type: 'stored' } });
      if (event.type === 'userMessage')
        Object.assign(event, { input: event.input.map((part) => chat.wholePart(part)) });
      text += line(event) + (whole === null ? '' : line({ type: 'wholeOutput', id, text: whole }));
      if (text.length < MAX_INLINE_OUTPUT) continue;
      yield text;
      text = '';
    }
    yield text;
  }
}

export interface ExportHost {
  emit(event: AgentStreamEvent): void;
  keepOutput(toolCallID: string, text: string): void;
}

/** An export holds its attachments, and must not name another chat's. */
const withoutReferences = (event: AgentStreamEvent): AgentStreamEvent =>
  event.type === 'userMessage'
    ? { ...event, input: event.input.map(({ stored: _stored, ...part }) => part) }
    : event;

export class ExportReader implements TranscriptReader {
  readonly state = null;
  readonly #host: ExportHost;
  #header: z.infer<typeof Header> | undefined;
  #head = EMPTY_HEAD;
  #at = 0;
  readonly #notices: Notice[] = [];
  /** Those that were running in the background, which nothing here will end. */
  readonly #backgroundCalls = new Map<ToolCallID, TurnID | null>();

  constructor(host: ExportHost) {
    this.#host = host;
  }

  get summary(): TranscriptSummary {
    const { folder = null, title = null } = this.#header ?? {};
    return {
      folder,
      title,
      lastAt: this.#at,
      isConversation: this.#head.lastTurnID !== null,
      isUnfinished: false,
    };
  }

  line(json: unknown): boolean {
    const event = AgentStreamEvent.safeParse(json).data;
    if (event) this.#emit(withoutReferences(event));
    const whole = event ? undefined : WholeOutput.safeParse(json).data;
    if (whole) this.#host.keepOutput(whole.id, whole.text);
    return Boolean(event ?? whole ?? (!this.#header && (this.#header = exportHeaderOf(json))));
  }

  notice(notice: Notice): void {
    const turnID = this.#head.lastTurnID;
    if (turnID) this.#host.emit({ type: 'notice', notice, at: this.#at, turnID });
    else this.#notices.push(notice);
  }

  pause(): void {
    for (const notice of this.#notices.splice(0)) this.notice(notice);
    const backgroundTasks = [...this.#backgroundCalls].map(([toolCallID, turnID]) => ({
      id: '',
      description: '',
      toolCallID,
      turnID,
    }));
    for (const event of closingEvents({ ...this.#head, backgroundTasks }, 'stopped', this.#at))
      this.#host.emit(event);
  }

  #emit(event: AgentStreamEvent): void {
    if (event.type === 'toolCallProgress' && event.isBackground)
      this.#backgroundCalls.set(event.id, event.turnID);
    if (event.type === 'toolCallCompleted' || event.type === 'toolCallFailed')
      this.#backgroundCalls.delete(event.id);
    // As if it were live, so that the head knows of a turn that was exported half way.
    this.#head = reduceHead(this.#head, 'isImported' in event ? { ...event, isImported: false } : event);
    this.#at = event.at;
    this.#host.emit(event);
  }
}
