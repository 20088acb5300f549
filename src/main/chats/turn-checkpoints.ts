import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentStreamEvent, TurnID } from '@parley/agent-chat';
import { toAssistantError } from '@parley/agent-chat';
import { AGENTS } from '@parley/agent-chat/agents';
import type { FolderCheckpoint } from '../checkpoints/checkpoint.ts';
import { Recorder, type RecorderDependencies, type Scan } from '../checkpoints/recorder.ts';
import { type Checkpointer, ToolWatch } from '../checkpoints/tool-watch.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import type { ChatLog } from './chat-log.ts';

const PROMPT_WAIT_MS = 2000;
/** Longer than a prompt's wait, since a command that goes first may destroy what was not saved. */
const TOOL_WAIT_MS = 5000;

/** See `#watch`. A slow scan makes the pause longer, so that watching takes a small share of the time. */
const WATCH_PAUSE_MS = 1000;
const WATCH_PAUSE_IN_SCANS = 20;

export interface CheckpointDependencies extends RecorderDependencies {
  isTrusted(folder: string): boolean;
}

interface OpenTurn {
  readonly id: TurnID;
  readonly haltCount: number;
  /** A turn that the agent begins by itself has not waited for its checkpoint. */
  readonly hasWaited: boolean;
  hasCheckpoint: boolean;
  isLate: boolean;
  isWarned: boolean;
}

/** Resolves to whether `work` ended well within that time. */
function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, ms, false);
  work.then(
    () => resolve(true),
    () => resolve(false),
  );
  return promise.finally(() => clearTimeout(timer));
}

/** Decides when a chat takes checkpoints and how long anything waits for one. One that fails costs only itself. */
export class TurnCheckpoints {
  readonly tools: ToolWatch;
  readonly #log: ChatLog;
  readonly #dependencies: CheckpointDependencies;
  readonly #recorder: Recorder;
  readonly #agentWaits: boolean;
  readonly #scans = new WorkQueue();
  /** Edits do not wait for a slow scan of the folder. */
  readonly #edits = new WorkQueue();
  #forPrompt: Promise<Scan> | null = null;
  #queued: Promise<void> | null = null;
  #turn: OpenTurn | null = null;
  #hasWarmedUp = false;
  #haltCount = 0;

  constructor(log: ChatLog, dependencies: CheckpointDependencies) {
    const { id, agentKind } = log.summary;
    this.#log = log;
    this.#dependencies = dependencies;
    this.#recorder = new Recorder(id, dependencies, () => log.flush());
    this.#agentWaits = AGENTS.some(
      ({ profile, waitsBeforeTools }) => profile.kind === agentKind && waitsBeforeTools,
    );
    this.tools = new ToolWatch(id, dependencies.actions, this.#checkpointer(), this.#agentWaits);
  }

  /** Resolves when every checkpoint that is due has been recorded. */
  get settled(): Promise<unknown> {
    return Promise.all([this.#scans.settled, this.#edits.settled]);
  }

  /** The first snapshot of a folder reads all of it, which is best done while the user types. */
  warmUp(): void {
    if (!this.#hasWarmedUp) this.#scans.run(() => this.#scan()).catch(() => {});
  }

  async beforePrompt(): Promise<void> {
    this.#forPrompt = this.#scans.run(() => this.#scan());
    await within(PROMPT_WAIT_MS, this.#forPrompt);
  }

  /** Records the folder as it is now. Requests that wait together share one scan. */
  update(): Promise<void> {
    const turnID = this.#log.head.lastTurnID;
    const when = this.#turn ? 'during' : 'between';
    if (!turnID) return Promise.resolve();
    return (this.#queued ??= this.#scans.run(() => {
      this.#queued = null;
      return this.#record(turnID, when);
    }));
  }

  saw(event: AgentStreamEvent): void {
    if ('isImported' in event && event.isImported) return;
    this.tools.saw(event);
    if (event.type === 'turnStarted' && event.turnID)
      this.#open(event.turnID, event.origin === 'user' ? this.#forPrompt : null);
    else if (event.type === 'sessionEnd') this.#close();
  }

  /** The rest of the open turn is measured in the chat's new folder. */
  moved(): void {
    if (this.#turn) this.#open(this.#turn.id, null);
  }

  /** Waits, though not for long, for the checkpoints that are due. */
  async catchUp(): Promise<void> {
    if (!this.#dependencies.stores.isClosed) await within(PROMPT_WAIT_MS, this.settled);
  }

  /** For a chat that stops, and may be deleted. A checkpoint that ends later adds no event to it. */
  async halt(): Promise<void> {
    await this.catchUp();
    this.#haltCount++;
  }

  #checkpointer(): Checkpointer {
    const recordEdit = <Result>(work: (turnID: TurnID) => Promise<Result>): Promise<Result | undefined> => {
      const turnID = this.#log.head.lastTurnID;
      const turn = this.#turn;
      if (!turnID) return Promise.resolve(undefined);
      return work(turnID).catch((error: unknown) => {
        this.#warn(turn, `A checkpoint failed. ${toAssistantError(error).message}`);
        return undefined;
      });
    };
    const noteLateness = (): void => {
      if (this.#turn && !this.#turn.hasCheckpoint) this.#turn.isLate = true;
    };
    return {
      folder: () => this.#log.summary.folder,
      catchUp: () => within(TOOL_WAIT_MS, this.#turn?.hasCheckpoint ? this.settled : this.#edits.settled),
      beforeCommand: async () => {
        const turn = this.#turn;
        const updating = Promise.all([this.#edits.settled, this.update()]);
        const isInTime = await within(TOOL_WAIT_MS, updating);
        noteLateness();
        if (!isInTime)
          this.#warn(turn, 'A command ran without a checkpoint, so its changes may not be undoable.');
        return isInTime;
      },
      aroundCommand: () => {
        noteLateness();
        this.update().catch(() => {});
      },
      beforeEdit: async (action, edits) => {
        const saving = recordEdit((turnID) => this.#recorder.recordBefore(turnID, action, edits));
        return (await within(TOOL_WAIT_MS, saving)) && (await saving) === true;
      },
      afterEdit: (action, missed) =>
        void recordEdit((turnID) =>
          this.#edits.run(async () => this.#recorder.recordAfter(turnID, action, await missed)),
        ),
    };
  }

  #open(id: TurnID, forPrompt: Promise<Scan> | null): void {
    const turn = {
      id,
      haltCount: this.#haltCount,
      hasWaited: forPrompt !== null,
      hasCheckpoint: false,
      isLate: false,
      isWarned: false,
    };
    this.#turn = turn;
    this.#forPrompt = this.#queued = null;
    const recording = this.#scans.run(async () => {
      const scan = await (forPrompt ?? this.#scan());
      turn.hasCheckpoint = true;
      await this.#recorder.recordFolder(id, scan, { when: 'start', isLate: turn.isLate });
    });
    recording.catch((error: unknown) => this.#warnOfNone(turn, toAssistantError(error).message));
    if (!this.#agentWaits) recording.then(() => this.#watch(turn)).catch(() => {});
  }

  /**
   * An agent that does not wait may overwrite a file before the checkpoint ahead of its command. Regular scans
   * catch what the user saves while it thinks, which would otherwise count as part of the command's change.
   */
  async #watch(turn: OpenTurn): Promise<void> {
    for (let pause = WATCH_PAUSE_MS; ;) {
      await sleep(pause, undefined, { ref: false });
      if (this.#turn !== turn) return;
      if (this.tools.isAnyRunning || this.#log.head.approvals.length > 0) continue;
      const startedAt = performance.now();
      await this.update();
      pause = Math.max(WATCH_PAUSE_MS, (performance.now() - startedAt) * WATCH_PAUSE_IN_SCANS);
    }
  }

  #close(): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = this.#forPrompt = this.#queued = null;
    const { folder } = this.#log.summary;
    const closing = this.#scans.run(async () => {
      await this.#edits.settled;
      await this.#record(turn.id, 'end');
      const changedFiles = await this.#recorder.countChanges(turn.id, folder);
      if (turn.haltCount === this.#haltCount)
        this.#log.record({ type: 'checkpoint', changedFiles, at: Date.now(), turnID: turn.id });
    });
    closing.catch(() => {});
    if (turn.isLate || (!turn.hasCheckpoint && turn.hasWaited))
      this.#warnOfNone(turn, 'The folder was still being read.');
  }

  async #scan(): Promise<Scan> {
    const { folder } = this.#log.summary;
    this.#hasWarmedUp = true;
    // Trust may have been revoked during the turn.
    if (!this.#dependencies.isTrusted(folder)) throw new Error('The folder is not trusted.');
    return this.#recorder.scan(folder);
  }

  async #record(turnID: TurnID, when: FolderCheckpoint['when']): Promise<void> {
    await this.#recorder.recordFolder(turnID, await this.#scan(), { when });
  }

  #warnOfNone(turn: OpenTurn, reason: string): void {
    this.#warn(
      turn,
      `This turn began without a checkpoint, so what its commands changed cannot be undone. ${reason}`,
    );
  }

  #warn(turn: OpenTurn | null, text: string): void {
    if (!turn || turn.isWarned || turn.haltCount !== this.#haltCount || this.#dependencies.stores.isClosed)
      return;
    turn.isWarned = true;
    this.#log.record({ type: 'notice', notice: { level: 'warning', text }, at: Date.now(), turnID: turn.id });
  }
}
