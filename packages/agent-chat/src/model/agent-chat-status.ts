import { z } from 'zod';
import { AssistantError } from './assistant-error.ts';

export const AgentChatStatus = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('idle') }),
    z.object({ type: z.literal('streaming') }),
    z.object({ type: z.literal('thinking') }),
    z.object({ type: z.literal('awaitingApproval') }),
    z.object({ type: z.literal('error'), error: AssistantError }),
    z.object({ type: z.literal('terminated') }),
  ])
  .readonly();
export type AgentChatStatus = z.infer<typeof AgentChatStatus>;
