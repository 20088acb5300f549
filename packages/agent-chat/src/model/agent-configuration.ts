import { PermissionMode } from './permission-mode.ts';
import { z } from 'zod';
import { ChatOptions } from './chat-options.ts';

export const AgentConfiguration = z
  .object({
    ...ChatOptions.shape,
    /** Otherwise `permissionMode` is only the default that the agent has reported. */
    isModeChosen: z.boolean().optional(),
    /** The model that the agent says it is using. */
    model: z.string().optional(),
    /** The effort that the agent uses while the user has chosen none. Empty if it has none. */
    defaultEffort: z.string().optional(),
    /** The size of the context, in tokens. */
    contextLimit: z.number().optional(),
    /** On a subscription, cost is an estimate that nobody is billed. */
    billing: z.enum(['metered', 'subscription']).optional(),
    /** Who pays, in a few words such as "Claude Max" or "API key". Never a credential. */
    account: z.string().optional(),
    /** What the process will start by itself later. Ending the process loses it. */
    scheduledWork: z
      .array(z.object({ id: z.string(), description: z.string(), when: z.string() }))
      .readonly()
      .optional(),
    /** Mistakes in the agent's own settings, or ways in which they keep it from working as usual. */
    settingsProblems: z.array(z.string()).readonly().optional(),
    /** The conversation ends with the process. */
    cannotResume: z.boolean().optional(),
    /** The session has gone on in the agent's terminal UI, and the chat has yet to get those turns. */
    isBehind: z.boolean().optional(),
    /** The agent could not take up an imported session, so the next prompt goes with a brief. */
    owesBrief: z.boolean().optional(),
    /** They take the place of those in the agent's profile. */
    permissionModes: z.array(PermissionMode).readonly().optional(),
  })
  .readonly();
export type AgentConfiguration = z.infer<typeof AgentConfiguration>;
