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
  })
  .readonly();
export type SessionInitInfo = z.infer<typeof SessionInitInfo>;
