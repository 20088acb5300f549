import { type AgentInput, fenced, readComment } from '@parley/agent-chat';
import { literal } from './inert-markdown.ts';

/** A viewer draws these, and runs nothing in them. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

/** A part of a prompt, with its content, as Markdown. */
export function promptBlocks(part: AgentInput): string[] {
  if (part.type === 'attachment') {
    const label = `Attached: ${literal(part.name)}`;
    // Encoded anew, since an imported transcript's data can be any text.
    const url = `data:${part.mimeType};base64,${Buffer.from(part.data, 'base64').toString('base64')}`;
    if (part.data && IMAGE_TYPE.test(part.mimeType)) return [label, `![Image](${url})`];
    return part.data && part.mimeType === 'application/pdf' ? [`${label} ([PDF](${url}))`] : [label];
  }
  const { text, card } = part;
  if (card?.type === 'command') return ['**Ran a command**', fenced(text, 'console')];
  if (card?.type !== 'comment') return [fenced(text, 'text')];
  const { comment, line } = readComment(text, card.place);
  return [`**Comment on** ${literal(card.place)}`, fenced(line), fenced(comment, 'text')];
}
