import { randomUUID } from 'node:crypto';
import type { AgentKind } from '@parley/agent-chat';
import type { SessionID, TurnID } from '@parley/agent-chat';
import { closingEvents, EMPTY_HEAD, type EventBody } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import type { Snapshots } from '../changes/snapshots.ts';
import type { Chat } from '../chats/chat.ts';
import type { Chats } from '../chats/chats.ts';
import type { Journal } from '../journal/journal.ts';
import type { TurnRange } from '../journal/store.ts';
import type { Library } from '../library/library.ts';

export interface BranchingDependencies {
  readonly chats: Chats;
  readonly journal: Journal;
  readonly library: Library;
  readonly snapshots: Snapshots;
  readonly brief: (id: SessionID, lastTurnID: TurnID) => Promise<string>;
  readonly logError: (error: unknown) => void;
  readonly isInTerminal: (id: SessionID) => boolean;
}

/** Going on from a chat: from an earlier turn of it, in a fork, or with another agent. The agent's own session is never changed. */
export class Branching {
  readonly #dependencies: BranchingDependencies;

  constructor(dependencies: BranchingDependencies) {
    this.#dependencies = dependencies;
  }

  /** Drops a turn and all after it. Resolves to a brief if the agent cannot go back, and must be told instead. */
  async rewind(id: SessionID, turnID: TurnID): Promise<string | null> {
    const { chats, journal, library, isInTerminal } = this.#dependencies;
    const chat = await chats.get(id);
    if (isInTerminal(id)) throw new Error('This chat is open as a terminal.');
    await chat.halt(null);
    await library.catchUp(id, { isOver: true });

    const { parentID } = await journal.turnPoint(id, turnID);
    const { summary, head } = chat.log;
    const abandoned = await this.#copy(
      summary,
      { first: turnID },
      { title: `${summary.title} (rewound)`, isArchived: true, relation: 'rewind' },
    );
    await this.#attach(abandoned, await this.#goOnFrom(abandoned, id, head.lastTurnID));
    return this.#goOnFrom(chat, id, parentID);
  }

  async fork(id: SessionID, turnID: TurnID): Promise<SessionID> {
    const { chats, library } = this.#dependencies;
    const source = await chats.get(id);
    await source.checkpoints.settled;
    await library.catchUp(id, {});
    await source.log.flush();

    const copy = await this.#copy(
      source.log.summary,
      { last: turnID },
      { title: `${source.log.summary.title} (fork)`, relation: 'fork' },
    );
    // What runs in the background stays with the original.
    const { backgroundTasks } = source.log.head;
    for (const event of closingEvents({ ...EMPTY_HEAD, backgroundTasks }, 'stopped', Date.now()))
      copy.log.record(event);
    await this.#attach(copy, await this.#goOnFrom(copy, id, turnID));
    return copy.log.summary.id;
  }

  /** For a chat that moves to another folder. An agent that cannot copy its session may not find it from there. */
  async carryOver(id: SessionID): Promise<void> {
    const chat = await this.#dependencies.chats.get(id);
    if (agentOfKind(chat.log.summary.agentKind).profile.capabilities.includes('rewind')) return;
    await chat.halt(null);
    await this.#attach(chat, await this.#goOnFrom(chat, id, chat.log.head.lastTurnID));
  }

  async handOff(id: SessionID, kind: AgentKind, brief: string): Promise<SessionID> {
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
    // If the agent will not start, the brief waits in the new chat's queue, under the reason.
    (await chats.get(next)).send(randomUUID(), [{ type: 'text', text: brief }]).catch(logError);
    return next;
  }

  async #copy(
    { id, folder, agentKind, worktree }: ChatSummary,
    turns: TurnRange,
    fields: Partial<ChatSummary> & Pick<ChatSummary, 'title'>,
  ): Promise<Chat> {
    const { chats, snapshots } = this.#dependencies;
    const { head } = (await chats.get(id)).log;
    // A mode is never inherited.
    const { permissionMode: _mode, isBehind: _isBehind, ...configuration } = head.configuration;
    const copyID = await chats.add(
      { folder, agentKind, worktree, updatedAt: Date.now(), continuedFrom: id, ...fields },
      {
        chatID: id,
        turns,
        head: {
          ...EMPTY_HEAD,
          isTerminated: true,
          configuration,
          commands: head.commands,
          models: head.models,
        },
      },
    );
    await snapshots.copy(id, copyID);
    return chats.get(copyID);
  }

  /** Makes `turnID`, a turn of the chat `sourceID`, the last that `chat` shows and that its agent knows. */
  async #goOnFrom({ log }: Chat, sourceID: SessionID, turnID: TurnID | null): Promise<string | null> {
    const { journal, brief } = this.#dependencies;
    const { profile, knowsTurnsByPrompt } = agentOfKind(log.summary.agentKind);
    const point = turnID && (await journal.turnPoint(sourceID, turnID));
    const forkAt =
      point && (point.agentMessageID ?? (knowsTurnsByPrompt && point.origin === 'user' ? point.id : null));
    const info =
      profile.capabilities.includes('rewind') && forkAt && point.info
        ? { ...point.info, forkFrom: point.info.forkFrom ?? point.info.agentSessionID, forkAt }
        : null;
    const text = turnID && !info ? await brief(sourceID, turnID) : null;

    const record = (event: EventBody, owner: TurnID | null = null): void =>
      log.record({ ...event, at: Date.now(), turnID: owner });
    record({ type: 'rewound', toTurnID: turnID });
    record({ type: 'sessionLost' });
    if (info) record({ type: 'sessionInit', info, isImported: true });
    if (text)
      record(
        {
          type: 'notice',
          notice: {
            level: 'info',
            text: `${profile.name} cannot take up its session from here, so it starts afresh from the brief that is attached to your next message.`,
          },
        },
        turnID,
      );
    await log.flush();
    return text;
  }

  async #attach({ log: { summary } }: Chat, text: string | null): Promise<void> {
    const { journal, chats } = this.#dependencies;
    const { attachments = [] } = await journal.view(summary.id);
    if (text) await chats.saveView(summary.id, { attachments: [{ type: 'text', text }, ...attachments] });
  }
}
