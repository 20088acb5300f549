import { z } from 'zod';
import { AttachmentInput, TextInput } from './agent-input.ts';
import { Citation } from './citation.ts';
import { Thinking } from './thinking.ts';
import { ToolCallID } from './tool-call-id.ts';

/** `index` is the block's position in the agent's message, by which later events replace or abandon it. */
export const ContentSegment = z
  .discriminatedUnion('type', [
    TextInput.extend({ index: z.number() }),
    z.object({ type: z.literal('thinking'), index: z.number(), thinking: Thinking }),
    z.object({ type: z.literal('toolCall'), index: z.number(), toolCallID: ToolCallID }),
    z.object({ type: z.literal('citation'), index: z.number(), citation: Citation }),
    AttachmentInput.extend({ index: z.number() }),
  ])
  .readonly();
export type ContentSegment = z.infer<typeof ContentSegment>;
