import { type AgentInput, MAX_ATTACHMENT_BYTES } from '@parley/agent-chat';
import type { OpenChat } from '../chat/open-chat.ts';
import { reportFailure } from '../ipc/tell.ts';
import { countOf } from '../ui/format.ts';

const BINARY_TYPES = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;

export const overLimit = (name: string): Error =>
  new Error(`${name} is over the limit of 20 MiB for an attachment.`);

/** Images and PDFs go as they are. Any other file must be text, and goes as text under its name. */
async function attachmentOf(file: File): Promise<AgentInput> {
  if (file.size > MAX_ATTACHMENT_BYTES) throw overLimit(file.name);
  const bytes = await file
    .bytes()
    .catch(() => Promise.reject(new Error(`${file.name} cannot be read. A folder cannot be attached.`)));
  if (BINARY_TYPES.test(file.type))
    return { type: 'attachment', name: file.name, mimeType: file.type, data: bytes.toBase64() };
  try {
    return {
      type: 'text',
      text: `${file.name}:\n${new TextDecoder('utf-8', { fatal: true }).decode(bytes)}`,
    };
  } catch {
    throw new Error(
      `${file.name} cannot be attached: it is not UTF-8 text, a PDF, or a PNG, JPEG, GIF or WebP image.`,
    );
  }
}

export async function attachFiles(chat: OpenChat, files: readonly File[]): Promise<void> {
  for (const file of files) await attachmentOf(file).then((input) => chat.attach(input), reportFailure);
}

export function describeInput(input: AgentInput): string {
  if (input.type === 'attachment') return input.name;
  const start = input.text.slice(0, 200).trim().split('\n', 1).join('').slice(0, 32).toWellFormed();
  return `${start}… · ${countOf(input.text.length, 'character')}`;
}
