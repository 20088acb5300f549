import { z } from 'zod';
import { DiffHunk } from './diff-hunk.ts';

export const ToolOutput = z
  .object({
    text: z.string(),
    /** The number of the first line of `text`, when it is part of a file. */
    firstLine: z.number().optional(),
    hunks: z.array(DiffHunk).readonly().optional(),
    images: z
      .array(z.object({ data: z.string(), mimeType: z.string() }))
      .readonly()
      .optional(),
    /** Where the whole output is, when `text` is only its start. */
    overflow: z
      .discriminatedUnion('type', [
        z.object({ type: z.literal('file'), path: z.string() }),
        z.object({ type: z.literal('stored') }),
      ])
      .optional(),
  })
  .readonly();
export type ToolOutput = z.infer<typeof ToolOutput>;
