import { z } from 'zod';

/** The agent's own id for a conversation. A chat owns several after `/clear` or a lost session. */
export const AgentSessionID = z.string().brand<'AgentSessionID'>();
export type AgentSessionID = z.infer<typeof AgentSessionID>;
