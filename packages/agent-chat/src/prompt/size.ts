import { MAX_ATTACHMENT_BYTES, MAX_PROMPT_BYTES } from '../limits.ts';
import type { AgentInput } from '../model/index.ts';

/** In UTF-8, where each half of a surrogate pair counts for two. */
function bytesOfText(text: string): number {
  let bytes = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
  }
  return bytes;
}

function bytesOfPart(part: AgentInput): number {
  if (part.stored) return part.stored.bytes;
  if (part.type === 'text') return bytesOfText(part.text);
  return Math.floor((part.data.length - part.data.slice(-2).replace(/[^=]/g, '').length) * 0.75);
}

export const bytesOf = (input: readonly AgentInput[]): number =>
  input.reduce((sum, part) => sum + bytesOfPart(part), 0);

/** The limit, in words, that an attachment of this size would pass beside the others. Null if it fits. */
export function passedLimit(bytes: number, others: readonly AgentInput[]): string | null {
  if (bytes > MAX_ATTACHMENT_BYTES) return 'the limit of 20 MiB for an attachment';
  return bytes + bytesOf(others) > MAX_PROMPT_BYTES
    ? 'the limit of 45 MiB for all of a message’s attachments'
    : null;
}
