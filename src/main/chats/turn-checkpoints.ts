import type { AgentStreamEvent, FolderSnapshot, SessionID, TurnID } from '@parley/agent-chat';
import { toAssistantError } from '@parley/agent-chat';
import type { ChatLog } from './chat-log.ts';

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
  #work: Promise<void> = Promise.resolve();
  #failure: string | null = null;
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
    return this.#work;
  }

  /** The first snapshot of a folder reads all of it, which is best done while the user types. */
  warmUp(): void {
    if (!this.#hasWarmedUp) void this.refresh();
  }

  refresh(): Promise<void> {
    this.#hasWarmedUp = true;
    return this.#inTurn(() => this.#take());
  }

  saw({ type, turnID, ...event }: AgentStreamEvent): void {
    if (!turnID || ('isImported' in event && event.isImported)) return;
    if (type === 'turnStarted') void this.#inTurn(async () => this.#record(turnID, 'before'));
    if (type === 'sessionEnd') void this.#inTurn(() => this.#close(turnID));
  }

  /** The rest of the open turn is measured in the chat's new folder. */
  moved(): void {
    const turnID = this.#log.head.openTurn?.id;
    void this.#inTurn(async () => {
      await this.#take();
      if (turnID) this.#record(turnID, 'before');
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#work = this.#work.then(work));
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

  async #close(turnID: TurnID): Promise<void> {
    const before = this.#latest;
    await this.#take();
    const after = this.#latest;
    const changedFiles =
      after && before?.folder === after.folder
        ? await this.#source.countChanges(before, after).catch(() => null)
        : null;
    this.#record(turnID, 'after', changedFiles);
    if (this.#failure === null) return;
    const notice = {
      level: 'warning',
      text: `A checkpoint failed, so this turn’s files cannot be restored. ${this.#failure}`,
    } as const;
    this.#log.record({ type: 'notice', notice, at: Date.now(), turnID });
    this.#failure = null;
  }

  #record(turnID: TurnID, when: 'before' | 'after', changedFiles: number | null = null): void {
    if (this.#latest)
      this.#log.record({
        type: 'checkpoint',
        when,
        snapshot: this.#latest,
        changedFiles,
        at: Date.now(),
        turnID,
      });
  }
}
