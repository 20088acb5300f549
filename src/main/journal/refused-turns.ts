import { type AgentInput, mayBeRefusal, type TurnID } from '@parley/agent-chat';
import type { ChatReader } from './reader.ts';

export interface RefusedTurns {
  readonly firstID: TurnID;
  readonly attachmentNames: readonly string[];
  readonly texts: readonly string[];
}

/** The chat's last turns, from a prompt with an attachment on, if the model's service refused each before any tool ran. */
export function readRefusedTurns(chat: ChatReader): RefusedTurns | null {
  const refused: { id: TurnID; input: AgentInput[] }[] = [];
  for (const turn of chat.turns().toReversed()) {
    const input: AgentInput[] = [];
    let isRefused = false;
    let hasUsedTool = false;
    for (const event of chat.events(turn)) {
      if (event.type === 'userMessage') input.push(...event.input);
      if (event.type === 'sessionEnd') isRefused = mayBeRefusal(event.result.error);
      hasUsedTool ||= event.type === 'toolCallStarted';
    }
    if (!isRefused || hasUsedTool) break;
    refused.unshift({ id: turn.id, input });
  }

  const first = refused.find(({ input }) => input.some(({ type }) => type === 'attachment'));
  if (!first) return null;
  const parts = refused.slice(refused.indexOf(first)).flatMap(({ input }) => input);
  return {
    firstID: first.id,
    attachmentNames: [...new Set(parts.flatMap((part) => (part.type === 'attachment' ? part.name : [])))],
    texts: [...new Set(parts.flatMap((part) => (part.type === 'text' ? part.text : [])))],
  };
}
