import type { SessionInitInfo, TurnID } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import type { Journal } from '../journal/journal.ts';
import type { TurnPoint } from '../journal/turn-point.ts';
import type { Library } from '../library/library.ts';

const forkOf = (info: SessionInitInfo, forkAt: string | null | undefined): SessionInitInfo | null =>
  forkAt ? { ...info, agentTurnID: undefined, forkFrom: info.forkFrom ?? info.agentSessionID, forkAt } : null;

const agentTurnIDOf = ({ info, agentMessageID }: TurnPoint): string | null =>
  info?.agentTurnID ?? agentMessageID;

/** Where to fork the agent's session so that the model knows all of the kept turns, however they ended. Null where it cannot be. */
export class ForkPoints {
  readonly #journal: Journal;
  readonly #library: Library;

  constructor(journal: Journal, library: Library) {
    this.#journal = journal;
    this.#library = library;
  }

  async after(chat: ChatSummary, turnID: TurnID): Promise<SessionInitInfo | null> {
    const turn = await this.#journal.turnPoint(chat.id, turnID);
    const { profile, savedTranscripts } = agentOfKind(chat.agentKind);
    if (!profile.capabilities.includes('rewind')) return null;
    const fork = savedTranscripts
      ? await this.#afterSavedTurn(chat, turn)
      : turn.info && forkOf(turn.info, agentTurnIDOf(turn));
    return fork ?? (turn.nextID && this.before(chat, await this.#journal.turnPoint(chat.id, turn.nextID)));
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
