import { z } from 'zod';

/** What the user can change in the middle of a chat. */
export const ChatOptions = z
  .object({
    permissionMode: z.string(),
    modelChoice: z.string(),
    /** Empty means the model's default. */
    effort: z.string(),
    /** Folders that the agent may use besides the chat's own. */
    extraFolders: z.array(z.string()).readonly(),
  })
  .partial();
export type ChatOptions = Readonly<z.infer<typeof ChatOptions>>;
