import type { SessionInitInfo, TurnID } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import type { Launcher, RunHooks } from '../agents/launcher.ts';
import type { Chat } from '../chats/chat.ts';
import type { Journal } from '../journal/journal.ts';
import type { TurnPoint } from '../journal/turn-point.ts';
import type { Library } from '../library/library.ts';

const forkOf = (info: SessionInitInfo, forkAt: string | null | undefined): SessionInitInfo | null =>
  forkAt ? { ...info, agentTurnID: undefined, forkFrom: info.forkFrom ?? info.agentSessionID, forkAt } : null;

const agentTurnIDOf = ({ info, agentMessageID }: TurnPoint): string | null =>
  info?.agentTurnID ?? agentMessageID;

const NO_HOOKS: RunHooks = { tap: { stdout() {}, stdin() {}, close() {} }, beforeTool: async () => {} };
const COPY_DEADLINE_MS = 30_000;

/** Where to fork the agent's session so that the model knows all of the kept turns, however they ended. Null where it cannot be. */
export class ForkPoints {
  readonly #journal: Journal;
  readonly #library: Library;
  readonly #launcher: Launcher;

  constructor(journal: Journal, library: Library, launcher: Launcher) {
    this.#launcher = launcher;
    this.#journal = journal;
    this.#library = library;
  }

  async after(chat: ChatSummary, turnID: TurnID): Promise<SessionInitInfo | null> {
    const turn = await this.#journal.turnPoint(chat.id, turnID);
    const { profile, savedTranscripts } = agentOfKind(chat.agentKind);
    if (!profile.capabilities.includes('rewind')) return null;
    const fork = savedTranscripts?.ownSessions
      ? await this.#afterSavedTurn(chat, turn)
      : turn.info && forkOf(turn.info, agentTurnIDOf(turn));
    return fork ?? (turn.nextID && this.before(chat, await this.#journal.turnPoint(chat.id, turn.nextID)));
  }

  /** For an agent that copies only a whole session. The copy is made now, since the original may go on. */
  async copyAtEnd(chat: Chat, turnID: TurnID): Promise<SessionInitInfo | null> {
    const endsThere = (): boolean => {
      const { lastTurnID, openTurn, configuration } = chat.log.head;
      return lastTurnID === turnID && !openTurn && !configuration.isBehind;
    };
    const { head, summary } = chat.log;
    if (!head.sessionInit?.canCopy || !endsThere()) return null;
    chat.checkCanRun();
    const sessionInit = { ...head.sessionInit, forkFrom: head.sessionInit.agentSessionID };
    const { session } = await this.#launcher.prepare(summary, { ...head, sessionInit }, NO_HOOKS, null);
    const deadline = setTimeout(() => void session.terminate(), COPY_DEADLINE_MS);
    await session.start().finally(() => {
      clearTimeout(deadline);
      return session.terminate();
    });
    for await (const event of session.transcript)
      if (event.type === 'sessionInit' && event.info.agentSessionID && endsThere()) return event.info;
    return null;
  }

  /** For when the turn before does not tell, or is in another chat. */
  async before({ agentKind }: ChatSummary, turn: TurnPoint): Promise<SessionInitInfo | null> {
    const { info, origin, id } = turn;
    if (!info) return null;
    const [agent, agentTurnID] = [agentOfKind(agentKind), agentTurnIDOf(turn)];
    if (agent.forkBefore) return forkOf(info, agentTurnID && agent.forkBefore(agentTurnID));
    if (origin !== 'user') return null;
    return forkOf(info, await this.#library.forkPoint(agent, info, { beforePrompt: id }));
  }

  async #afterSavedTurn(chat: ChatSummary, last: TurnPoint): Promise<SessionInitInfo | null> {
    // A turn that was cut short may have left nothing in the session, which then ends with an earlier one.
    const turns = [last];
    for (let turn = last; !turn.agentMessageID && !turn.isFirst && turn.parentID;)
      turns.push((turn = await this.#journal.turnPoint(chat.id, turn.parentID)));
    const info = turns.find((turn) => turn.info)?.info;
    if (!info) return null;
    const forkAt = await this.#library.forkPoint(agentOfKind(chat.agentKind), info, {
      after: {
        rowIDs: turns.flatMap(({ promptIDs, agentMessageID }) => promptIDs.concat(agentMessageID ?? [])),
        hasUnnamedTurn: last.origin === 'agent' && !last.agentMessageID,
      },
    });
    // A wrapper script can keep the agent's sessions where Parley does not look.
    return forkOf(info, forkAt === undefined ? last.agentMessageID : forkAt);
  }
}
