import { type AgentStreamEvent, appendMerged, type ChatHead, reduceHead } from '@parley/agent-chat';
import type { ChatSummary, ChatUpdate } from '../../preload/contract.ts';
import { isLive, toRows, type Rows } from '../journal/batch.ts';
import type { Journal } from '../journal/journal.ts';
import { withReferences } from '../journal/references.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import { summarize } from './summary.ts';

/** The one throttle: streamed content is stored, sent and painted at most 30 times a second. */
const BATCH_INTERVAL_MS = 33;

/** Events that the user is waiting on, which the throttle never holds back. */
const URGENT = new Set<AgentStreamEvent['type']>([
  'userMessage',
  'messageQueued',
  'messageDequeued',
  'approvalRequested',
  'approvalResolved',
  'sessionEnd',
  'terminated',
]);

export interface ImportedEvents {
  readonly rows: Rows;
  /** Those of them that count for the head. */
  readonly headEvents: readonly AgentStreamEvent[];
  /** For the window. Null where it should take a new snapshot. */
  readonly json: string | null;
}

export interface ChatLogListener {
  isInSight(): boolean;
  /** Called only once the journal has it. */
  stored(update: ChatUpdate | null, summary: ChatSummary | null): void;
  queueChanged(): void;
  failed(error: unknown): void;
}

/** A chat's head, and the way of its events to the journal and then to the window. */
export class ChatLog {
  #head: ChatHead;
  #summary: ChatSummary;
  #stored: { head: ChatHead; summary: ChatSummary; seq: number };
  #pending: AgentStreamEvent[] = [];
  readonly #writes = new WorkQueue();
  #lastWriteAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;
  #isFlushScheduled = false;
  #hasFailed = false;

  readonly #journal: Journal;
  readonly #listener: ChatLogListener;

  constructor(
    stored: { head: ChatHead; summary: ChatSummary; seq: number },
    journal: Journal,
    listener: ChatLogListener,
  ) {
    this.#stored = stored;
    this.#head = stored.head;
    this.#summary = stored.summary;
    this.#journal = journal;
    this.#listener = listener;
  }

  /** Includes events that are still on their way to the journal. */
  get head(): ChatHead {
    return this.#head;
  }

  get summary(): ChatSummary {
    return this.#summary;
  }

  get pendingCount(): number {
    return this.#pending.length;
  }

  get hasFailed(): boolean {
    return this.#hasFailed;
  }

  record(event: AgentStreamEvent): void {
    // A new process does not know the turns before it.
    const linked = event.type === 'turnStarted' ? { ...event, parentID: this.#head.lastTurnID } : event;
    const { queue } = this.#head;
    this.#head = reduceHead(this.#head, withReferences(linked));
    if (this.#head.queue !== queue) this.#listener.queueChanged();
    this.#summary = summarize(this.#summary, this.#head, linked, () => this.#listener.isInSight());
    appendMerged(this.#pending, linked);
    this.#schedule(URGENT.has(event.type));
  }

  changeSummary(change: Partial<ChatSummary>): Promise<void> {
    this.#summary = { ...this.#summary, ...change };
    return this.flush();
  }

  /** Resolves when all that has been recorded is stored, or has failed to be. After a failure, this is the retry. */
  flush(): Promise<void> {
    return this.#writes.run(() => this.#write());
  }

  /** Stores what happened outside Parley. If that fails nothing has changed, since the source still has it. */
  absorb(imported: ImportedEvents, change: Partial<ChatSummary>): Promise<void> {
    return this.#writes.run(() => this.#write().then(() => this.#absorb(imported, change)));
  }

  async #absorb({ rows, headEvents, json }: ImportedEvents, change: Partial<ChatSummary>): Promise<void> {
    const stored = this.#stored;
    const [head, summary] = [headEvents.reduce(reduceHead, stored.head), { ...stored.summary, ...change }];
    const [firstSeq, lastSeq] = [stored.seq + 1, stored.seq + rows.events.length];
    await this.#journal.append({
      ...rows,
      chatID: summary.id,
      firstSeq,
      head: { json: JSON.stringify(head), isLive: isLive(head) },
      summary,
    });
    this.#head = headEvents.reduce(reduceHead, this.#head);
    this.#summary = this.#summary === stored.summary ? summary : { ...this.#summary, ...change };
    this.#stored = { head, summary, seq: lastSeq };
    this.#listener.stored(
      lastSeq < firstSeq ? null : { type: 'batch', firstSeq, lastSeq, events: json },
      summary,
    );
  }

  #schedule(isUrgent: boolean): void {
    if (this.#hasFailed || this.#isFlushScheduled) return;
    const wait = isUrgent ? 0 : this.#lastWriteAt + BATCH_INTERVAL_MS - performance.now();
    if (wait > 0) {
      this.#timer ??= setTimeout(() => void this.flush(), wait);
      return;
    }
    // Not at once: events that were made together are stored together.
    this.#isFlushScheduled = true;
    setImmediate(() => void this.flush());
  }

  async #write(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isFlushScheduled = false;

    const [events, head, stored] = [this.#pending, this.#head, this.#stored];
    const summary = this.#summary === stored.summary ? null : this.#summary;
    if (events.length === 0 && !summary) return;
    this.#pending = [];
    this.#lastWriteAt = performance.now();

    const firstSeq = stored.seq + 1;
    let update: ChatUpdate | null;
    try {
      const rows = toRows(events);
      const changedHead = head === stored.head ? null : { json: JSON.stringify(head), isLive: isLive(head) };
      await this.#journal.append({
        ...rows,
        chatID: stored.summary.id,
        firstSeq,
        head: changedHead,
        summary,
      });
      update =
        events.length === 0
          ? null
          : {
              type: 'batch',
              firstSeq,
              lastSeq: stored.seq + events.length,
              // After a rewind the window takes a new snapshot.
              events: rows.leaf ? null : `[${rows.events.map(({ json }) => json).join(',')}]`,
            };
    } catch (error) {
      this.#pending = [...events, ...this.#pending];
      this.#hasFailed = true;
      return this.#listener.failed(error);
    }
    this.#stored = { head, summary: summary ?? stored.summary, seq: stored.seq + events.length };
    if (this.#hasFailed) void this.flush();
    this.#hasFailed = false;
    this.#listener.stored(update, summary);
  }
}
