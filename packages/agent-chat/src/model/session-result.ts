import { z } from 'zod';
import { AssistantError } from './assistant-error.ts';
import { TokenUsage } from './token-usage.ts';

/** How a turn ended. */
export const SessionResult = z
  .object({
    /** `stopped` is the user's doing; `interrupted` means that Parley quit or crashed. */
    outcome: z.enum(['completed', 'stopped', 'interrupted', 'failed']),
    /** Set exactly when the turn failed. */
    error: AssistantError.nullable(),
    /** The agent's running total for its session. Null when it gave none. */
    totalCostUSD: z.number().nullable(),
    turnCostUSD: z.number().nullable(),
    /** Like the turn's cost, this includes its subagents. */
    usage: TokenUsage.nullable(),
    /** The agent's own id for the turn's last message, from which its session can be forked. */
    agentMessageID: z.string().nullable(),
  })
  .readonly();
export type SessionResult = z.infer<typeof SessionResult>;
