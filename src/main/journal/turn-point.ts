import { type SessionInitInfo, textsForAgent, type TurnID } from '@parley/agent-chat';
import type { KnownTurn } from '@parley/agent-chat/agents';
import type { ChatReader } from './reader.ts';

/** Where a turn is in its chat, and in the agent's own session. */
export interface TurnPoint {
  readonly id: TurnID;
  readonly parentID: TurnID | null;
  /** The first of a chat of dropped turns has a parent all the same, in another chat. */
  readonly isFirst: boolean;
  readonly nextID: TurnID | null;
  readonly origin: 'user' | 'agent';
  readonly info: SessionInitInfo | null;
  readonly promptIDs: readonly string[];
  readonly agentMessageID: string | null;
}

export function readTurnPoint(chat: ChatReader, id: TurnID): TurnPoint {
  const turns = chat.turns();
  const index = turns.findIndex((each) => each.id === id);
  const turn = turns[index];
  if (!turn) throw new Error('That turn is no longer part of this chat.');
  let point: TurnPoint = {
    id,
    parentID: null,
    isFirst: index === 0,
    nextID: turns[index + 1]?.id ?? null,
    origin: 'user',
    info: null,
    promptIDs: [],
    agentMessageID: null,
  };
  for (const event of chat.events(turn)) {
    if (event.type === 'turnStarted')
      point = { ...point, parentID: turns[index - 1]?.id ?? event.parentID, origin: event.origin };
    if (event.type === 'sessionInit') point = { ...point, info: event.info };
    if (event.type === 'userMessage') point = { ...point, promptIDs: [...point.promptIDs, event.id] };
    if (event.type === 'sessionEnd') point = { ...point, agentMessageID: event.result.agentMessageID };
  }
  return point;
}

export function readKnownTurns(chat: ChatReader): KnownTurn[] {
  return chat.turns().map((turn) => {
    let known: KnownTurn = { id: turn.id, prompts: [], agentTurnID: null, agentMessageID: null };
    for (const event of chat.events(turn)) {
      if (event.type === 'sessionInit') known = { ...known, agentTurnID: event.info.agentTurnID ?? null };
      if (event.type === 'sessionEnd') known = { ...known, agentMessageID: event.result.agentMessageID };
      if (event.type !== 'userMessage') continue;
      const prompt = textsForAgent(event.input).join('\n');
      known = { ...known, prompts: [...known.prompts, prompt] };
    }
    return known;
  });
}
