import type { AgentInput } from '../../model/index.ts';
import { pathInput } from '../../prompt/cards.ts';
import { bytesOf, passedLimit } from '../../prompt/size.ts';
import { refusal } from './process-session.ts';

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** A file goes by its path, and with its content if the agent reads its type. Throws, naming the first that cannot go. */
export function partsForAgent(
  input: readonly AgentInput[],
  agentName: string,
  types: readonly string[],
): AgentInput[] {
  return input.flatMap((part) => {
    if (part.type === 'text') return part;
    const path = part.path ? [pathInput(part.path)] : [];
    if (!types.includes(part.mimeType)) {
      if (part.path || part.isOptional) return path;
      const names = ['text', ...types.map((type) => type.replace(/.*\//, '').toUpperCase())];
      throw refusal(`${agentName} cannot take ${part.name}: it reads only ${names.join(', ')}.`);
    }
    const limit = passedLimit(bytesOf([part]), []);
    if (limit) throw refusal(`${part.name} is over ${limit}.`);
    return [...path, part];
  });
}
