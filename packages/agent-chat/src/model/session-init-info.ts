import { z } from 'zod';
import { AgentSessionID } from './agent-session-id.ts';

export const SessionInitInfo = z
  .object({
    agentSessionID: AgentSessionID,
    model: z.string(),
    cwd: z.string(),
    permissionMode: z.string(),
    version: z.string().nullable(),
    mcpServers: z.array(z.object({ name: z.string(), status: z.string() })).readonly(),
    /** Set when the session is not Parley's to write to: what to give the agent so that it goes on in a copy. */
    forkFrom: z.string().optional(),
    /** Where the copy is to end, in the agent's own terms. */
    forkAt: z.string().optional(),
    /** The agent can copy the whole session as it is at that moment, though not up to an earlier turn. */
    canCopy: z.boolean().optional(),
    /** It was imported, and the agent may be unable to take it up. A brief then stands in for it. */
    mayNeedBrief: z.boolean().optional(),
    /** The agent's own id for this turn. Unlike its `agentMessageID`, it is known of a turn that never ended. */
    agentTurnID: z.string().optional(),
  })
  .readonly();
export type SessionInitInfo = z.infer<typeof SessionInitInfo>;
