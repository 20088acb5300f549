import { z } from 'zod';
import { DiffHunk } from './diff-hunk.ts';
import { PlanEntry } from './plan-entry.ts';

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
    /** What a search of files found. */
    places: z
      .array(z.object({ path: z.string(), line: z.number().nullable(), text: z.string() }))
      .readonly()
      .optional(),
    links: z
      .array(z.object({ title: z.string(), url: z.string() }))
      .readonly()
      .optional(),
    /** The tasks that the call made, changed or listed. */
    tasks: z.array(PlanEntry).readonly().optional(),
    answers: z.record(z.string(), z.string()).optional(),
    /** Where the whole output is, when `text` is only its start. */
    overflow: z
      .discriminatedUnion('type', [
        z.object({ type: z.literal('file'), path: z.string() }),
        z.object({ type: z.literal('stored') }),
      ])
      .optional(),
    /** Set when the agent saved only this much of the whole output. */
    keptMegabytes: z.number().optional(),
  })
  .readonly();
export type ToolOutput = z.infer<typeof ToolOutput>;
