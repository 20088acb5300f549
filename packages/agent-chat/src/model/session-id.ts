import { z } from 'zod';

/** Parley's id for a chat. It outlives every agent process that serves the chat. */
export const SessionID = z.string().brand<'SessionID'>();
export type SessionID = z.infer<typeof SessionID>;
