import type { AttachmentInput, TextInput } from '@parley/agent-chat';
import { request } from '../ipc/bridge.ts';

export const wholeText = async ({ text, stored }: TextInput): Promise<string> =>
  stored
    ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(await request('attachment', { id: stored.id }))
    : text;

/** Prompts that were stored before journal version 4 hold their own data. */
export const contentOf = async ({ data, stored }: AttachmentInput): Promise<Uint8Array<ArrayBuffer>> =>
  stored ? request('attachment', { id: stored.id }) : Uint8Array.fromBase64(data);

export const dataURL = (mimeType: string, bytes: Uint8Array): string =>
  `data:${mimeType};base64,${bytes.toBase64()}`;
