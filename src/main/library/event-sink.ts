import type { AgentStreamEvent, ChatHead, ToolOutput, TurnID } from '@parley/agent-chat';
import { appendMerged } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { ImportedEvents } from '../chats/chat-log.ts';
import { readOutputFile } from '../files/full-output.ts';
import { toRows, type Rows } from '../journal/batch.ts';
import { pack } from '../journal/packs.ts';
import type { ChatReader } from '../journal/reader.ts';
import type { TranscriptFile } from './recognize.ts';
import { sideFile } from './side-files.ts';

/** All else in a file could only mislead the head: with a request that nobody is making, or a prompt to send. */
const FOR_THE_HEAD = new Set<AgentStreamEvent['type']>([
  'turnStarted',
  'sessionInit',
  'rewound',
  'contextUsage',
  'compactBoundary',
  'plan',
  'planEntryChanged',
]);

/** More than this is not sent to the window as a batch. */
const MAX_SENT_CHARACTERS = 256 * 1024;

/** Collects a reader's events, and makes them fit to join a chat. */
export class EventSink {
  readonly #chat: ChatReader;
  readonly #file: TranscriptFile;
  readonly #turnIDs = new Set<string>();
  #events: AgentStreamEvent[] = [];
  #bodies: Rows['bodies'][number][] = [];
  #lastTurnID: TurnID | null;

  constructor(chat: ChatReader, file: TranscriptFile) {
    this.#chat = chat;
    this.#file = file;
    this.#lastTurnID = (chat.field('head') as ChatHead | undefined)?.lastTurnID ?? null;
  }

  get events(): readonly AgentStreamEvent[] {
    return this.#events;
  }

  hasTurn(id: string): boolean {
    return this.#turnIDs.has(id) || this.#chat.turnState(id) !== undefined;
  }

  emit(event: AgentStreamEvent): void {
    const fitted = this.#fit(event);
    if (fitted) appendMerged(this.#events, fitted);
  }

  keepOutput(toolCallID: string, text: string): void {
    this.#bodies.push({ toolCallID, text, path: null });
  }

  take(): ImportedEvents {
    const [events, bodies, rows] = [this.#events, this.#bodies, toRows(this.#events)];
    [this.#events, this.#bodies] = [[], []];
    const size = rows.events.reduce((sum, { json }) => sum + json.length, 0);
    const isSent = this.#file.format === 'session' && !rows.leaf && size < MAX_SENT_CHARACTERS;
    return {
      rows: { ...rows, events: pack(rows.events), bodies: [...rows.bodies, ...bodies] },
      headEvents: events.filter(({ type }) => FOR_THE_HEAD.has(type)),
      json: isSent ? `[${rows.events.map(({ json }) => json).join(',')}]` : null,
    };
  }

  #fit(event: AgentStreamEvent): AgentStreamEvent | null {
    switch (event.type) {
      case 'turnStarted': {
        const [parentID, { turnID }] = [this.#lastTurnID, event];
        if (!turnID || this.hasTurn(turnID)) return null;
        this.#turnIDs.add((this.#lastTurnID = turnID));
        return { ...event, parentID, isImported: true };
      }
      case 'rewound':
        if (event.toTurnID === this.#lastTurnID || this.#file.format !== 'session') return null;
        this.#lastTurnID = event.toTurnID;
        return event;
      case 'sessionInit': {
        // The agent may still have the session. It is named by id alone, so that no file can have another one read.
        const forkFrom = event.info.agentSessionID.replace(/[^\w-]/g, '') || 'unknown';
        const info = this.#file.format === 'session' ? event.info : { ...event.info, forkFrom };
        return { ...event, info, isImported: true };
      }
      case 'sessionEnd':
        return { ...event, isImported: true };
      case 'toolCallCompleted':
        return { ...event, output: this.#ownCopy(event.id, event.output) };
      case 'toolCallFailed':
        return { ...event, error: { ...event.error, output: this.#ownCopy(event.id, event.error.output) } };
      default:
        return event;
    }
  }

  /** The agent deletes its files of long output in time. */
  #ownCopy(id: string, output: ToolOutput): ToolOutput {
    const { overflow, ...rest } = output;
    if (overflow?.type !== 'file') return output;
    const { path, agentKind, format } = this.#file;
    const beside =
      format === 'session' && agentOfKind(agentKind).savedTranscripts?.outputPath?.(path, overflow.path);
    const file = beside && sideFile(path, beside);
    const text = file ? readOutputFile(file) : null;
    if (text === null) return rest;
    this.keepOutput(id, text);
    return { ...rest, overflow: { type: 'stored' } };
  }
}
