import { z } from 'zod';
import { Citation } from './citation.ts';
import { Thinking } from './thinking.ts';
import { ToolCallID } from './tool-call-id.ts';

/** `index` is the block's position in the agent's message, by which later events replace or abandon it. */
export const ContentSegment = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), index: z.number(), text: z.string() }),
    z.object({ type: z.literal('thinking'), index: z.number(), thinking: Thinking }),
    z.object({ type: z.literal('toolCall'), index: z.number(), toolCallID: ToolCallID }),
    z.object({ type: z.literal('citation'), index: z.number(), citation: Citation }),
    z.object({
      type: z.literal('attachment'),
      index: z.number(),
      data: z.string(),
      mimeType: z.string(),
      name: z.string(),
    }),
  ])
  .readonly();
export type ContentSegment = z.infer<typeof ContentSegment>;
