import { z } from 'zod';
import type { ToolOutput } from '../../model/index.ts';
import { optional } from './lenient.ts';

/** Content as both MCP and ACP have it. */
const ContentBlock = z.object({
  type: z.string(),
  text: optional(z.string()),
  data: optional(z.string()),
  mimeType: optional(z.string()),
  uri: optional(z.string()),
  resource: optional(z.object({ uri: z.string(), text: optional(z.string()) })),
});

/** What cannot be shown is named. */
export function textOfBlock(json: unknown): string {
  const { type = 'content', text, resource, uri } = ContentBlock.safeParse(json).data ?? {};
  return text ?? resource?.text ?? resource?.uri ?? uri ?? `[${type}]`;
}

export function outputOfBlocks(blocks: readonly unknown[]): ToolOutput {
  const [texts, images]: [string[], { data: string; mimeType: string }[]] = [[], []];
  for (const block of blocks) {
    const { data, mimeType } = ContentBlock.safeParse(block).data ?? {};
    if (data && mimeType?.startsWith('image/')) images.push({ data, mimeType });
    else texts.push(textOfBlock(block));
  }
  return { text: texts.join('\n'), ...(images.length > 0 && { images }) };
}
