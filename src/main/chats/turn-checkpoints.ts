import { resolve } from 'node:path';
import type { ToolDetail } from '@parley/agent-chat';
import type { AgentStreamEvent, FolderSnapshot, SessionID, TurnID } from '@parley/agent-chat';
import { toAssistantError } from '@parley/agent-chat';
import { WorkQueue } from '../workers/work-queue.ts';
import type { ChatLog } from './chat-log.ts';

const HARMLESS = new Set<ToolDetail['type']>(['read', 'search', 'fetch', 'plan', 'questions', 'proposal']);

export interface CheckpointSource {
  /** Whether a snapshot of that folder may take a while. */
  applies(folder: string): boolean;
  take(folder: string, chatID: SessionID): Promise<FolderSnapshot | null>;
  countChanges(before: FolderSnapshot, after: FolderSnapshot): Promise<number | null>;
}

/** Records a snapshot of the chat's folder at each end of every turn. One that fails costs only itself. */
export class TurnCheckpoints {
  readonly #log: ChatLog;
  readonly #source: CheckpointSource;
  readonly #isTrusted: (folder: string) => boolean;
  #latest: FolderSnapshot | null = null;
  readonly #work = new WorkQueue();
  #failure: string | null = null;
  /** Undefined once the turn has used a tool that could change any file. */
  #edited: string[] | undefined;
  #hasWarmedUp = false;

  constructor(log: ChatLog, source: CheckpointSource, isTrusted: (folder: string) => boolean) {
    this.#isTrusted = isTrusted;
    this.#log = log;
    this.#source = source;
  }

  get applies(): boolean {
    return this.#source.applies(this.#log.summary.folder);
  }

  /** Resolves when every checkpoint that is due has been recorded. */
  get settled(): Promise<void> {
    return this.#work.settled;
  }

  /** The first snapshot of a folder reads all of it, which is best done while the user types. */
  warmUp(): void {
    if (!this.#hasWarmedUp) void this.refresh();
  }

  refresh(): Promise<void> {
    this.#hasWarmedUp = true;
    return this.#work.run(() => this.#take());
  }

  saw(event: AgentStreamEvent): void {
    const { type, turnID } = event;
    if (!turnID || ('isImported' in event && event.isImported)) return;
    if (type === 'turnStarted') {
      this.#edited = this.#log.head.backgroundTasks.length > 0 ? undefined : [];
      void this.#work.run(async () => this.#record(turnID, 'before'));
    } else if (type === 'sessionEnd') {
      const edited = this.#edited;
      void this.#work.run(() => this.#close(turnID, edited));
    } else if (event.type === 'toolCallInputReady') {
      const { detail } = event;
      if (detail.type === 'edit') {
        const paths = [detail.path, (detail.change.type === 'patch' && detail.change.movesTo) || detail.path];
        this.#edited?.push(...new Set(paths.map((path) => resolve(this.#log.summary.folder, path))));
      } else if (!HARMLESS.has(detail.type)) this.#edited = undefined;
    }
  }

  /** The rest of the open turn is measured in the chat's new folder. */
  moved(): void {
    const turnID = this.#log.head.openTurn?.id;
    void this.#work.run(async () => {
      await this.#take();
      if (turnID) this.#record(turnID, 'before');
    });
  }

  async #take(): Promise<void> {
    const { folder, id } = this.#log.summary;
    // Trust may have been revoked during the turn.
    this.#latest = !this.#isTrusted(folder)
      ? null
      : await this.#source.take(folder, id).catch((error: unknown) => {
          this.#failure = toAssistantError(error).message;
          return null;
        });
  }

  async #close(turnID: TurnID, onlyEdited: string[] | undefined): Promise<void> {
    const before = this.#latest;
    await this.#take();
    const after = this.#latest;
    const changedFiles =
      after && before?.folder === after.folder
        ? await this.#source.countChanges(before, after).catch(() => null)
        : null;
    this.#record(turnID, 'after', changedFiles, onlyEdited);
    if (this.#failure === null) return;
    const notice = {
      level: 'warning',
      text: `A checkpoint failed, so this turn’s files cannot be restored. ${this.#failure}`,
    } as const;
    this.#log.record({ type: 'notice', notice, at: Date.now(), turnID });
    this.#failure = null;
  }

  #record(
    turnID: TurnID,
    when: 'before' | 'after',
    changedFiles: number | null = null,
    onlyEdited?: string[],
  ): void {
    if (this.#latest)
      this.#log.record({
        type: 'checkpoint',
        when,
        snapshot: this.#latest,
        changedFiles,
        onlyEdited,
        at: Date.now(),
        turnID,
      });
  }
}
