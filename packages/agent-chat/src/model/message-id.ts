import { z } from 'zod';

export const MessageID = z.string().brand<'MessageID'>();
export type MessageID = z.infer<typeof MessageID>;
