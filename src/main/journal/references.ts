// What is stored of a prompt holds no large content, only references to it.

import { createHash } from 'node:crypto';
import { type AgentInput, type AgentStreamEvent, isTooLongToEdit } from '@parley/agent-chat';

/** Enough of a long text for a title, a chip and its tooltip. */
const PREVIEW_CHARACTERS = 1000;

/** That a chat needs an attachment. */
export interface AttachmentUse {
  readonly id: string;
  /** Null in a draft or a queue. */
  readonly turnID: string | null;
  /** Absent if it is stored already. */
  readonly content?: Uint8Array;
}

type Note = (use: Omit<AttachmentUse, 'turnID'>) => void;

export function toReference(part: AgentInput, note: Note): AgentInput {
  let { stored } = part;
  if (stored) note({ id: stored.id });
  else {
    if (part.type === 'text' && !isTooLongToEdit(part.text)) return part;
    const content = part.type === 'text' ? Buffer.from(part.text) : Buffer.from(part.data, 'base64');
    const id = createHash('sha256').update(content).digest('hex');
    stored = { id, bytes: content.length, ...(part.type === 'text' && { characters: part.text.length }) };
    note({ id, content });
  }
  return part.type === 'text'
    ? { ...part, text: part.text.slice(0, PREVIEW_CHARACTERS).toWellFormed(), stored }
    : { ...part, data: '', stored };
}

export function withReferences(event: AgentStreamEvent, note: Note = () => {}): AgentStreamEvent {
  const refer = (input: readonly AgentInput[]): AgentInput[] => input.map((part) => toReference(part, note));
  if (event.type === 'messageQueued')
    return { ...event, message: { ...event.message, input: refer(event.message.input) } };
  return event.type === 'userMessage' || event.type === 'promptUnread'
    ? { ...event, input: refer(event.input) }
    : event;
}
