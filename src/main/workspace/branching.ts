import { randomUUID } from 'node:crypto';
import type { AgentInput, AgentKind } from '@parley/agent-chat';
import type { SessionID, SessionInitInfo, TurnID } from '@parley/agent-chat';
import { AgentError, closingEvents, EMPTY_HEAD, type EventBody, PLAN_MODE } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import { BRIEF_OPENING } from '../../preload/brief.ts';
import type { ChatSummary } from '../../preload/contract.ts';
import type { Launcher } from '../agents/launcher.ts';
import type { ChatLog } from '../chats/chat-log.ts';
import type { Chat } from '../chats/chat.ts';
import type { Chats } from '../chats/chats.ts';
import type { Stores } from '../checkpoints/stores.ts';
import type { Journal } from '../journal/journal.ts';
import type { TurnRange } from '../journal/store.ts';
import type { TurnPoint } from '../journal/turn-point.ts';
import type { Library } from '../library/library.ts';
import { ForkPoints } from './fork-points.ts';

const REFUSAL_OPENING = 'An earlier message of mine was refused with its attachment';

export interface BranchingDependencies {
  readonly chats: Chats;
  readonly journal: Journal;
  readonly library: Library;
  readonly launcher: Launcher;
  readonly stores: Stores;
  readonly migrated: (id: SessionID) => Promise<void>;
  readonly brief: (id: SessionID, lastTurnID: TurnID) => Promise<string>;
  readonly logError: (error: unknown) => void;
  readonly isInTerminal: (id: SessionID) => boolean;
}

/** How a chat goes on after a turn: in a fork of the agent's session, else from a brief, else from nothing. */
interface Continuation {
  readonly lastTurnID: TurnID | null;
  readonly session: SessionInitInfo | null;
  readonly brief: string | null;
}

/** The new agent gets no more freedom than the old one had. Its first mode asks first. */
function modeAfterHandOff({ head, summary }: ChatLog, kind: AgentKind): string | undefined {
  const { permissionMode } = head.configuration;
  const modes = agentOfKind(kind).profile.permissionModes.map(({ id }) => id);
  if (permissionMode === PLAN_MODE && modes.includes(PLAN_MODE)) return PLAN_MODE;
  return kind === summary.agentKind && permissionMode && modes.includes(permissionMode)
    ? permissionMode
    : modes[0];
}

/** Going on from a chat: from an earlier turn of it, in a fork, or with another agent. The agent's own session is never changed. */
export class Branching {
  readonly #dependencies: BranchingDependencies;
  readonly #forkPoints: ForkPoints;

  constructor(dependencies: BranchingDependencies) {
    this.#dependencies = dependencies;
    this.#forkPoints = new ForkPoints(dependencies.journal, dependencies.library, dependencies.launcher);
  }

  /**
   * Stops the agent and checks that a turn and all after it can be dropped, changing nothing else. The function that it
   * resolves to drops them, and resolves to a brief if the agent cannot go back, and must be told instead.
   */
  async prepareRewind(id: SessionID, turnID: TurnID): Promise<() => Promise<string | null>> {
    const { chats, journal, library, isInTerminal } = this.#dependencies;
    const chat = await chats.get(id);
    if (isInTerminal(id)) throw new Error('This chat is open as a terminal.');
    // A turn that has gone is no reason to stop the agent.
    await chat.log.flush().then(() => journal.turnPoint(id, turnID));
    await chat.halt(null);
    await library.catchUp(id, { isOver: true });
    if (chats.storageError) throw new AgentError(chats.storageError);

    const { summary, head } = chat.log;
    const kept = await this.#before(summary, await journal.turnPoint(id, turnID));
    const dropped = await this.#after(summary, head.lastTurnID);
    return async () => {
      if (chat.log.head.lastTurnID !== head.lastTurnID) throw new Error('This chat has gone on meanwhile.');
      // One that was started meanwhile would be in the old session.
      await chat.halt(null);
      const abandoned = await this.#copy(
        summary,
        { first: turnID },
        { title: `${summary.title} (rewound)`, isArchived: true, relation: 'rewind' },
      );
      await this.#attach(abandoned, await this.#goOn(abandoned, dropped));
      return this.#goOn(chat, kept);
    };
  }

  async fork(id: SessionID, turnID: TurnID): Promise<SessionID> {
    const { chats, library } = this.#dependencies;
    const source = await chats.get(id);
    await source.checkpoints.catchUp();
    await library.catchUp(id, {});
    await source.log.flush();
    // If the agent fails to copy its session, a brief will do.
    const session = await this.#forkPoints.copyAtEnd(source, turnID).catch(() => null);
    const kept = session
      ? { lastTurnID: turnID, session, brief: null }
      : await this.#after(source.log.summary, turnID);

    const copy = await this.#copy(
      source.log.summary,
      { last: turnID },
      { title: `${source.log.summary.title} (fork)`, relation: 'fork' },
    );
    // What runs in the background stays with the original.
    const { backgroundTasks } = source.log.head;
    for (const event of closingEvents({ ...EMPTY_HEAD, backgroundTasks }, 'stopped', Date.now()))
      copy.log.record(event);
    await this.#attach(copy, await this.#goOn(copy, kept));
    return copy.log.summary.id;
  }

  /** For a chat that moves to another folder. An agent that cannot copy its session may not find it from there. */
  async carryOver(id: SessionID): Promise<void> {
    const chat = await this.#dependencies.chats.get(id);
    if (agentOfKind(chat.log.summary.agentKind).profile.capabilities.includes('rewind')) return;
    await chat.halt(null);
    const { lastTurnID } = chat.log.head;
    const brief = await this.#briefUpTo(chat.log.summary, lastTurnID);
    await this.#attach(chat, await this.#goOn(chat, { lastTurnID, session: null, brief }));
  }

  /**
   * An attachment that the service has refused stays in the agent's session, and would fail every later prompt. This
   * takes the session back to before it, and keeps the transcript. Resolves to what the agent must be told instead.
   */
  async leaveOutRefused(id: SessionID, next: readonly AgentInput[]): Promise<AgentInput[]> {
    const { chats, journal } = this.#dependencies;
    const { log, agent } = await chats.get(id);
    await log.flush();
    const refused = await journal.refusedTurns(id);
    if (!refused) return [];
    await agent.end(null);
    await log.flush();
    const { session, brief } = await this.#before(log.summary, await journal.turnPoint(id, refused.firstID));
    this.#moveToSession(log, session);

    const isSentAgain = (text: string): boolean =>
      next.some((part) => part.type === 'text' && part.text === text);
    const texts = refused.texts.filter(
      (text) => !isSentAgain(text) && !text.startsWith(BRIEF_OPENING) && !text.startsWith(REFUSAL_OPENING),
    );
    const note =
      texts.length > 0 &&
      `${REFUSAL_OPENING} ${refused.attachmentNames.join(', ')}, which you do not have. It said:\n\n${texts.join('\n\n')}`;
    const earlierBrief = refused.texts.find((text) => text.startsWith(BRIEF_OPENING) && !isSentAgain(text));
    return [brief ?? earlierBrief, note].flatMap((text) => (text ? { type: 'text', text } : []));
  }

  async handOff(id: SessionID, kind: AgentKind, prompt: readonly AgentInput[]): Promise<SessionID> {
    const { chats, logError } = this.#dependencies;
    const from = await chats.get(id);
    from.checkCanRun();
    const { folder, title, worktree } = from.log.summary;
    const next = await chats.add({
      folder,
      title,
      worktree,
      agentKind: agentOfKind(kind).profile.kind,
      continuedFrom: id,
      updatedAt: Date.now(),
    });
    const permissionMode = modeAfterHandOff(from.log, kind);
    if (permissionMode) await (await chats.get(next)).configure({ permissionMode });
    // If the agent will not start, the brief waits in the new chat's queue, under the reason.
    (await chats.get(next)).send(randomUUID(), prompt).catch(logError);
    return next;
  }

  async #copy(
    { id, folder, agentKind, worktree }: ChatSummary,
    turns: TurnRange,
    fields: Partial<ChatSummary> & Pick<ChatSummary, 'title'>,
  ): Promise<Chat> {
    const { chats, stores, migrated } = this.#dependencies;
    await migrated(id);
    const { head } = (await chats.get(id)).log;
    // No mode but a plan is inherited, and nor is what belongs to the original's process.
    const {
      permissionMode,
      isModeChosen: _isChosen,
      isBehind: _isBehind,
      scheduledWork: _scheduled,
      ...configuration
    } = head.configuration;
    const copyID = await chats.add(
      { folder, agentKind, worktree, updatedAt: Date.now(), continuedFrom: id, ...fields },
      {
        chatID: id,
        turns,
        head: {
          ...EMPTY_HEAD,
          isTerminated: true,
          configuration:
            permissionMode === PLAN_MODE
              ? { ...configuration, permissionMode, isModeChosen: true }
              : configuration,
          commands: head.commands,
          models: head.models,
        },
      },
    );
    await stores.copyChat(id, copyID);
    return chats.get(copyID);
  }

  async #after(chat: ChatSummary, lastTurnID: TurnID | null): Promise<Continuation> {
    const session = lastTurnID && (await this.#forkPoints.after(chat, lastTurnID));
    return { lastTurnID, session, brief: session ? null : await this.#briefUpTo(chat, lastTurnID) };
  }

  async #before(chat: ChatSummary, turn: TurnPoint): Promise<Continuation> {
    const { parentID: lastTurnID, isFirst } = turn;
    if (!isFirst || !lastTurnID) return this.#after(chat, lastTurnID);
    const session = await this.#forkPoints.before(chat, turn);
    return { lastTurnID, session, brief: session ? null : await this.#briefUpTo(chat, lastTurnID) };
  }

  /** The turns before those that were dropped are in the chat that they were dropped from, unless that has been deleted. */
  async #briefUpTo(chat: ChatSummary | undefined, turnID: TurnID | null): Promise<string | null> {
    if (!chat || !turnID) return null;
    const { chats, journal, brief } = this.#dependencies;
    if (await journal.turnPoint(chat.id, turnID).catch(() => null)) return brief(chat.id, turnID);
    return this.#briefUpTo(chat.continuedFrom && chats.summary(chat.continuedFrom), turnID);
  }

  async #goOn({ log }: Chat, { lastTurnID, session, brief }: Continuation): Promise<string | null> {
    const { profile } = agentOfKind(log.summary.agentKind);
    const record = (event: EventBody, owner: TurnID | null = null): void =>
      log.record({ ...event, at: Date.now(), turnID: owner });
    record({ type: 'rewound', toTurnID: lastTurnID });
    this.#moveToSession(log, session);
    if (brief)
      record(
        {
          type: 'notice',
          notice: {
            level: 'info',
            text: `${profile.name} cannot take up its session from here, so it starts afresh from the brief that is attached to your next message.`,
          },
        },
        lastTurnID,
      );
    await log.flush();
    return brief;
  }

  /** With no session, the agent's next start begins a new one. */
  #moveToSession(log: ChatLog, info: SessionInitInfo | null): void {
    const stamp = { at: Date.now(), turnID: null };
    log.record({ type: 'sessionLost', ...stamp });
    if (info) log.record({ type: 'sessionInit', info, isImported: true, ...stamp });
  }

  async #attach({ log: { summary } }: Chat, text: string | null): Promise<void> {
    const { journal, chats } = this.#dependencies;
    const { attachments = [] } = await journal.view(summary.id);
    if (text) await chats.saveView(summary.id, { attachments: [{ type: 'text', text }, ...attachments] });
  }
}
