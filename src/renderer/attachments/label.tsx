import type { AgentInput, AttachmentInput } from '@parley/agent-chat';
import { File, FileText, Folder, Image, MessageSquare, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { baseName, countOf } from '../ui/format.ts';

const MAX_LABEL_CHARACTERS = 40;

export const isImage = (part: AgentInput): part is AttachmentInput & { mimeType: `image/${string}` } =>
  part.type === 'attachment' && part.mimeType.startsWith('image/');

function startOf(text: string): string {
  const start = text
    .slice(0, 200)
    .trim()
    .split('\n', 1)
    .join('')
    .slice(0, MAX_LABEL_CHARACTERS)
    .toWellFormed();
  return start === text ? start : `${start}…`;
}

export function describeInput(part: AgentInput): string {
  if (part.type === 'attachment') return part.name;
  const { card, text, stored } = part;
  if (card?.type === 'path') return baseName(card.path);
  if (card) return startOf(card.type === 'command' ? card.command : text.split('\n', 1).join(''));
  return `${startOf(text)} · ${countOf(stored?.characters ?? text.length, 'character')}`;
}

export function InputIcon({ part }: { part: AgentInput }): ReactNode {
  if (part.type === 'attachment') return isImage(part) ? <Image /> : <FileText />;
  if (part.card?.type === 'path') return part.card.isFolder ? <Folder /> : <File />;
  if (part.card?.type === 'command') return <SquareTerminal />;
  return part.card ? <MessageSquare /> : <FileText />;
}
