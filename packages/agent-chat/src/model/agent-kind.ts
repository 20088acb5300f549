import { z } from 'zod';

/** The key of an entry in the agent registry. */
export const AgentKind = z.string().brand<'AgentKind'>();
export type AgentKind = z.infer<typeof AgentKind>;
