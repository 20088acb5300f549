// Parts of prompts and calls, as several agents save them.

import type { AgentInput, JSONValue } from '../../model/index.ts';
import { parseJSON } from '../../session/parse-json.ts';

export const textInput = (text: string): AgentInput[] => (text.trim() === '' ? [] : [{ type: 'text', text }]);

/** Only a data URL has content. A file that a transcript names is never read. */
export function attachmentInput(url: string, name = 'Image'): AgentInput[] {
  const [opening, mimeType] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  return opening && mimeType ? [{ type: 'attachment', data: url.slice(opening.length), mimeType, name }] : [];
}

/** Attachments come first in a prompt, as they do from the composer. */
export const inPromptOrder = (input: readonly AgentInput[]): AgentInput[] =>
  input.toSorted((a, b) => Number(a.type === 'text') - Number(b.type === 'text'));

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
