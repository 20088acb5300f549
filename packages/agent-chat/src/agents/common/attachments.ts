import { MAX_ATTACHMENT_BYTES } from '../../limits.ts';
import type { AgentInput } from '../../model/index.ts';
import { refusal } from './process-session.ts';

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** Throws, naming the first attachment that the agent cannot take. */
export function checkAttachments(
  input: readonly AgentInput[],
  agentName: string,
  types: readonly string[],
): void {
  for (const part of input) {
    if (part.type === 'text') continue;
    if (!types.includes(part.mimeType)) {
      const names = ['text', ...types.map((type) => type.replace(/.*\//, '').toUpperCase())];
      throw refusal(`${agentName} cannot take ${part.name}: it reads only ${names.join(', ')}.`);
    }
    if ((part.data.length / 4) * 3 - 2 > MAX_ATTACHMENT_BYTES)
      throw refusal(`${part.name} is over the limit of 20 MiB for an attachment.`);
  }
}
