import { MAX_ATTACHMENT_BYTES } from '../../limits.ts';
import type { AgentInput } from '../../model/index.ts';
import { AgentError } from '../../session/agent-error.ts';
import { PROFILE } from './profile.ts';

const BLOCK_TYPES = new Map([
  ['image/png', 'image'],
  ['image/jpeg', 'image'],
  ['image/gif', 'image'],
  ['image/webp', 'image'],
  ['application/pdf', 'document'],
]);

function toBlock(part: AgentInput): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const type = BLOCK_TYPES.get(part.mimeType);
  if (!type)
    throw new AgentError({
      kind: 'refused',
      message: `${PROFILE.name} cannot take ${part.name}: it reads PNG, JPEG, GIF, WebP and PDF.`,
    });
  if ((part.data.length / 4) * 3 - 2 > MAX_ATTACHMENT_BYTES) {
    throw new AgentError({
      kind: 'refused',
      message: `${part.name} is over the limit of 20 MiB for an attachment.`,
    });
  }
  return { type, source: { type: 'base64', media_type: part.mimeType, data: part.data } };
}

export function promptLine(uuid: string, input: readonly AgentInput[]): object {
  const [first] = input;
  const content = input.length === 1 && first?.type === 'text' ? first.text : input.map(toBlock);
  return { type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } };
}
