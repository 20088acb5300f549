import { z } from 'zod';

/** Lines start with ' ', '+' or '-'. The starts are null when the place in the file is not known. */
export const DiffHunk = z
  .object({
    oldStart: z.number().nullable(),
    newStart: z.number().nullable(),
    lines: z.array(z.string()).readonly(),
  })
  .readonly();
export type DiffHunk = z.infer<typeof DiffHunk>;
