import { z } from 'zod';

export const SlashCommand = z
  .object({
    name: z.string(),
    aliases: z.array(z.string()).readonly(),
    description: z.string(),
    argumentHint: z.string(),
    /** How many words may follow its name. Absent where it takes any text. */
    maxWords: z.number().optional(),
    /** It works only in the agent's own terminal UI. */
    isTerminalOnly: z.boolean(),
  })
  .readonly();
export type SlashCommand = z.infer<typeof SlashCommand>;
