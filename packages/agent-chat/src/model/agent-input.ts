import { z } from 'zod';

/** One part of a prompt. An attachment's `data` is base64. */
export const AgentInput = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('attachment'), data: z.base64(), mimeType: z.string(), name: z.string() }),
  ])
  .readonly();
export type AgentInput = z.infer<typeof AgentInput>;
