import type { AgentSessionID, Notice } from '@parley/agent-chat';
import {
  AgentError,
  isBusy,
  toAssistantError,
  type AgentChatSession,
  type AgentStreamEvent,
  type AssistantError,
} from '@parley/agent-chat';
import type { AgentRun } from '../agents/launcher.ts';
import { isLive } from '../journal/batch.ts';
import type { ChatLog } from './chat-log.ts';
import { ProcessWatch } from '../terminal/process-watch.ts';

/** Generous, because hooks and MCP servers start first. */
export const START_DEADLINE_MS = 60_000;
/** An agent that has not stopped by now is ended with signals. */
export const STOP_DEADLINE_MS = 4000;
/** An idle agent holds some 200 MB, and takes about a second to resume. */
export const IDLE_DEADLINE_MS = 10 * 60_000;

/** Past this many unstored events, the agent waits for the journal. */
const MAX_PENDING_EVENTS = 5000;

interface Running {
  readonly run: AgentRun;
  readonly ended: Promise<void>;
  /** Why Parley is ending the process, where that was not the user's Stop. */
  ending: 'interrupted' | AssistantError | null;
}

export interface ChatAgentDependencies {
  readonly log: ChatLog;
  readonly prepare: () => Promise<AgentRun>;
  readonly sessionNamed: (id: AgentSessionID) => void;
  readonly exited: () => void;
  /** Hears of each event once it is recorded. */
  readonly saw: (event: AgentStreamEvent) => void;
  /** Called after each group of events, and when the process has gone. */
  readonly changed: () => void;
}

/** Owns a chat's one process: starts it on demand, stops it on a deadline and ends it when long idle. */
export class ChatAgent {
  readonly #dependencies: ChatAgentDependencies;
  #running: Running | null = null;
  #starting: Promise<AgentChatSession> | null = null;
  #ending: Promise<void> | null = null;
  #readySession: AgentChatSession | null = null;
  #idleTimer: NodeJS.Timeout | undefined;
  #isOutdated = false;

  constructor(dependencies: ChatAgentDependencies) {
    this.#dependencies = dependencies;
  }

  /** The session, if it can take a command right now. */
  get session(): AgentChatSession | null {
    return this.#ending ? null : this.#readySession;
  }

  get isAbsent(): boolean {
    return !this.#running && !this.#starting;
  }

  async start(): Promise<AgentChatSession> {
    if (this.#ending) await this.#ending;
    return (
      this.#readySession ??
      (this.#starting ??= this.#resumeOrStartAfresh().finally(() => (this.#starting = null)))
    );
  }

  /** The process was started with settings that have changed. It is ended as soon as that costs nothing. */
  async retire(): Promise<void> {
    this.#isOutdated = true;
    if (!this.#running || isLive(this.#dependencies.log.head)) return;
    this.#isOutdated = false;
    // One that has never had a prompt has nothing to lose.
    await (this.#dependencies.log.head.lastTurnID ? this.#endIfIdle(this.#running) : this.end(null));
  }

  /** Whether ending the process would end something: a turn, a task, an alarm, or a server that it left running. */
  async holdsWork(): Promise<boolean> {
    if (!this.#running) return false;
    const hasDetachedProcesses = await this.#running.run.terminal.hasDetachedProcesses().catch(() => true);
    const { head } = this.#dependencies.log;
    return hasDetachedProcesses || isLive(head);
  }

  /** Asks the agent to stop, and ends its process if it has not by the deadline. */
  interrupt(): void {
    const { log } = this.#dependencies;
    const [running, { openTurn, backgroundTasks }] = [this.#running, log.head];
    if (!running || !isBusy(log.head)) return;
    const isStillBusy = (): boolean =>
      openTurn
        ? log.head.openTurn?.id === openTurn.id
        : log.head.backgroundTasks.some(({ id }) => backgroundTasks.some((task) => task.id === id));

    // A refusal needs no handling of its own: the deadline covers it.
    running.run.session.interrupt().catch(() => {});
    setTimeout(() => {
      if (this.#running === running && isStillBusy()) void this.end(null);
    }, STOP_DEADLINE_MS).unref();
  }

  /** Resolves when the process, and any that was being started, has gone and its last events are recorded. */
  end(ending: Running['ending']): Promise<void> {
    return (this.#ending ??= this.#end(ending).finally(() => {
      this.#ending = null;
      this.#dependencies.changed();
    }));
  }

  async #end(ending: Running['ending']): Promise<void> {
    const running = this.#running;
    if (running) running.ending = ending;
    await running?.run.session.terminate();
    await running?.ended;
    await this.#starting?.catch(() => {});
  }

  forgetSession(): void {
    const { log } = this.#dependencies;
    const stamp = { at: Date.now(), turnID: log.head.lastTurnID };
    const owesBrief = log.head.sessionInit?.mayNeedBrief;
    const notice: Notice = owesBrief
      ? {
          level: 'info',
          text: 'The agent cannot take up this conversation. It goes on in a fresh session, from a brief of the messages above.',
        }
      : {
          level: 'warning',
          text: 'The agent no longer has this conversation. It goes on in a fresh session, and does not know the messages above.',
        };
    log.record({ ...stamp, type: 'sessionLost' });
    log.record({ ...stamp, type: 'notice', notice });
    if (owesBrief)
      log.record({ ...stamp, turnID: null, type: 'configuration', configuration: { owesBrief } });
  }

  async #resumeOrStartAfresh(): Promise<AgentChatSession> {
    try {
      return await this.#launch();
    } catch (error) {
      if (toAssistantError(error).kind !== 'sessionMissing') throw error;
    }
    this.forgetSession();
    return this.#launch();
  }

  async #launch(): Promise<AgentChatSession> {
    this.#isOutdated = false;
    const run = await this.#dependencies.prepare();
    const { session } = run;
    const ended = Promise.withResolvers<void>();
    const running: Running = { run, ended: ended.promise, ending: null };
    const deadline = Promise.withResolvers<never>();
    const message = `The agent did not answer within ${START_DEADLINE_MS / 1000} seconds of starting.`;
    const timer = setTimeout(
      () => deadline.reject(new AgentError({ kind: 'unresponsive', message })),
      START_DEADLINE_MS,
    );

    this.#running = running;
    ended.resolve(this.#follow(running));
    try {
      const started = Promise.race([session.start(), deadline.promise]);
      // `end` may have been called while the launch was being prepared.
      if (this.#ending) void session.terminate();
      await started;
      // The mode and the model were given at launch.
      const { log } = this.#dependencies;
      const { effort, extraFolders, isBehind } = log.head.configuration;
      if (isBehind)
        log.record({
          type: 'configuration',
          configuration: { isBehind: false },
          at: Date.now(),
          turnID: null,
        });
      if (effort || extraFolders?.length)
        await Promise.race([session.configure({ effort, extraFolders }), deadline.promise]);
      if (this.#running !== running || this.#ending)
        throw new AgentError({ kind: 'refused', message: 'The agent ended while it was starting.' });
      return (this.#readySession = session);
    } catch (error) {
      await session.terminate();
      await running.ended;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #follow(running: Running): Promise<void> {
    const { log, changed, sessionNamed, exited, saw } = this.#dependencies;
    this.#idleTimer = setTimeout(() => void this.#endIfIdle(running), IDLE_DEADLINE_MS).unref();
    const watch = new ProcessWatch(
      () => running.run.terminal.noteProcesses(),
      () => isBusy(log.head),
    );
    for await (const events of running.run.session.transcript.batches()) {
      for (const event of events) {
        watch.saw(event);
        if (
          event.type === 'sessionInit' &&
          (!event.isImported || event.info.agentSessionID !== log.head.sessionInit?.agentSessionID)
        )
          sessionNamed(event.info.agentSessionID);
        if (event.type === 'terminated') this.#readySession = null;
        log.record(withEnding(event, running.ending));
        saw(event);
        // A new process is sure to see the credentials that the user now goes to get.
        if (event.type === 'sessionEnd' && event.result.error?.kind === 'signedOut') void this.end(null);
      }
      this.#idleTimer.refresh();
      if (this.#isOutdated) void this.retire();
      changed();
      if (log.pendingCount > MAX_PENDING_EVENTS) await log.flush();
    }
    watch.dispose();
    clearTimeout(this.#idleTimer);
    this.#running = null;
    changed();
    exited();
  }

  async #endIfIdle(running: Running): Promise<void> {
    const holdsWork = this.#dependencies.log.head.configuration.cannotResume || (await this.holdsWork());
    if (this.#running !== running) return;
    if (holdsWork) this.#idleTimer?.refresh();
    else await this.end(null);
  }
}

/** A session calls every requested end "stopped". Only its owner knows when there was another cause. */
function withEnding(event: AgentStreamEvent, ending: Running['ending']): AgentStreamEvent {
  if (!ending || event.type !== 'sessionEnd' || event.result.outcome !== 'stopped') return event;
  const cause =
    ending === 'interrupted' ? { outcome: ending } : { outcome: 'failed' as const, error: ending };
  return { ...event, result: { ...event.result, ...cause } };
}
