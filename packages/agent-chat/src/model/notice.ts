import { z } from 'zod';

/** A remark in the transcript that is neither the user's nor the model's. */
export const Notice = z.object({ level: z.enum(['info', 'warning']), text: z.string() }).readonly();
export type Notice = z.infer<typeof Notice>;
