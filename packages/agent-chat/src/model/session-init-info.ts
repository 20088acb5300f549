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
    /** The `agentMessageID` of the last turn that the copy is to keep. */
    forkAt: z.string().optional(),
  })
  .readonly();
export type SessionInitInfo = z.infer<typeof SessionInitInfo>;
