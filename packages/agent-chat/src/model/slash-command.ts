import { z } from 'zod';

export const SlashCommand = z
  .object({
    name: z.string(),
    aliases: z.array(z.string()).readonly(),
    description: z.string(),
    argumentHint: z.string(),
    /** It works only in the agent's own terminal UI. */
    isTerminalOnly: z.boolean(),
  })
  .readonly();
export type SlashCommand = z.infer<typeof SlashCommand>;
