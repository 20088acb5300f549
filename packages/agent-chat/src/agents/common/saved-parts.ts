// Parts of prompts and calls, as several agents save them.

import type { AgentInput, JSONValue } from '../../model/index.ts';
import { pathInput } from '../../prompt/cards.ts';
import { parseJSON } from '../../session/parse-json.ts';

export const textInput = (text: string): AgentInput[] => (text.trim() === '' ? [] : [{ type: 'text', text }]);

/** Only a data URL has content. A file that a transcript names shows by its name, and is never read. */
export function attachmentInput(url: string, name?: string): AgentInput[] {
  const [opening, mimeType] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  if (opening && mimeType)
    return [{ type: 'attachment', data: url.slice(opening.length), mimeType, name: name ?? 'Image' }];
  return [pathInput(name ?? (url.startsWith('data:') ? 'Attachment' : url))];
}

const isWords = (part: AgentInput): boolean => part.type === 'text' && !part.card;

/** Attachments come first in a prompt, as they do from the composer. */
export const inPromptOrder = (input: readonly AgentInput[]): AgentInput[] =>
  input.toSorted((a, b) => Number(isWords(a)) - Number(isWords(b)));

/** Undefined for text that is not JSON. */
export function parsedJSON(text: string): JSONValue | undefined {
  try {
    return parseJSON(text) as JSONValue;
  } catch {
    return undefined;
  }
}

/** For a key, where a row has no id that lasts. */
export function checksum(text: string): number {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) >>> 0;
  return sum;
}
