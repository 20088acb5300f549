import { z } from 'zod';

/** What a preset's `inspect` tells the driver of the user's own settings. */
export const Findings = z
  .object({
    defaultMode: z.string().optional(),
    /** Modes that the agent lists, and would refuse. */
    refusedModes: z.array(z.string()).optional(),
    /** Modes of the user's own making that ask first, one of which may be their default. */
    ownModes: z.array(z.string()).optional(),
    /** The project's folder, with its links resolved. */
    realFolder: z.string().optional(),
    account: z.string().optional(),
    problems: z.array(z.string()).optional(),
  })
  .catch({});
export type Findings = z.infer<typeof Findings>;
