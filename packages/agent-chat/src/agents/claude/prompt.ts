import type { AgentInput } from '../../model/index.ts';
import { IMAGE_TYPES, partsForAgent } from '../common/attachments.ts';
import { PROFILE } from './profile.ts';

const PDF = 'application/pdf';

function toBlock(part: AgentInput): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const source = { type: 'base64', media_type: part.mimeType, data: part.data };
  return { type: part.mimeType === PDF ? 'document' : 'image', source };
}

export function promptLine(uuid: string, input: readonly AgentInput[]): object {
  const parts = partsForAgent(input, PROFILE.name, [...IMAGE_TYPES, PDF]);
  const [first] = parts;
  const content = parts.length === 1 && first?.type === 'text' ? first.text : parts.map(toBlock);
  return { type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } };
}
