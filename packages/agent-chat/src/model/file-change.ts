import { z } from 'zod';
import { DiffHunk } from './diff-hunk.ts';

/** What an agent means to do to a file. */
export const FileChange = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('write'), content: z.string() }),
    z.object({
      type: z.literal('patch'),
      hunks: z.array(DiffHunk).readonly(),
      deletes: z.boolean().optional(),
      movesTo: z.string().optional(),
    }),
    z.object({
      type: z.literal('replace'),
      replacements: z
        .array(z.object({ oldText: z.string(), newText: z.string(), everywhere: z.boolean() }))
        .readonly(),
    }),
  ])
  .readonly();
export type FileChange = z.infer<typeof FileChange>;
