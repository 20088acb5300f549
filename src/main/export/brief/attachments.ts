import { type AgentInput, bytesOf, isTooLongToEdit, mayBeRefusal, passedLimit } from '@parley/agent-chat';
import { BRIEF_OPENING } from '../../../preload/brief.ts';
import type { ChatReader } from '../../journal/reader.ts';

/** More would leave the new agent no room to work in. */
const MAX_COUNT = 20;
const MAX_TEXT_BYTES = 200_000;

/** What a brief can only name or shorten: a chat's latest images, PDFs and long texts, less those that were refused. */
export function attachmentsForBrief(chat: ChatReader): AgentInput[] {
  const chosen: AgentInput[] = [];
  for (const turn of chat.turns().toReversed()) {
    let parts: AgentInput[] = [];
    let hasUsedTool = false;
    for (const event of chat.events(turn)) {
      hasUsedTool ||= event.type === 'toolCallStarted';
      if (event.type === 'userMessage') parts.push(...event.input);
      if (event.type === 'sessionEnd' && !hasUsedTool && mayBeRefusal(event.result.error)) parts = [];
    }
    for (const part of parts.toReversed()) {
      if (chosen.length === MAX_COUNT) return chosen;
      if (fits(part, chosen)) chosen.unshift(part.type === 'text' ? part : { ...part, isOptional: true });
    }
  }
  return chosen;
}

const contentKey = (part: AgentInput): string =>
  part.stored?.id ?? (part.type === 'text' ? part.text : part.data);

function fits(part: AgentInput, chosen: readonly AgentInput[]): boolean {
  if (part.type === 'text' && (!isTooLongToEdit(part.text) || part.text.startsWith(BRIEF_OPENING)))
    return false;
  if (chosen.some((other) => contentKey(other) === contentKey(part))) return false;
  if (
    part.type === 'text' &&
    bytesOf([part, ...chosen.filter(({ type }) => type === 'text')]) > MAX_TEXT_BYTES
  )
    return false;
  // The brief itself must fit too.
  return !passedLimit(bytesOf([part]), chosen) && !passedLimit(MAX_TEXT_BYTES, [part, ...chosen]);
}
