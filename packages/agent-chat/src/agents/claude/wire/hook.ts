import { z } from 'zod';
import { optional, ParsedJSON } from '../../common/lenient.ts';

export const HookCall = z.object({
  subtype: z.literal('hook_callback'),
  input: z.object({
    tool_name: z.string(),
    tool_input: ParsedJSON,
    tool_use_id: z.string(),
    permission_mode: optional(z.string()),
    agent_id: optional(z.string()),
    transcript_path: optional(z.string()),
  }),
});
export type HookInput = z.infer<typeof HookCall>['input'];
