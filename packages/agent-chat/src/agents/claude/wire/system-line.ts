import { z } from 'zod';
import { identified, optional } from '../../common/lenient.ts';

const system = <const Subtypes extends readonly string[], Shape extends z.ZodRawShape>(
  subtypes: Subtypes,
  shape: Shape,
) => z.object({ type: z.literal('system'), subtype: z.literal(subtypes), ...identified, ...shape });

const task = { task_id: z.string(), tool_use_id: optional(z.string()), description: optional(z.string()) };

export const SystemLine = z.discriminatedUnion('subtype', [
  system(['init'], {
    session_id: z.string(),
    model: z.string().catch(''),
    cwd: z.string().catch(''),
    permissionMode: z.string().catch('default'),
    claude_code_version: optional(z.string()),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).catch([]),
  }),
  system(['status'], {
    status: optional(z.string()),
    permissionMode: optional(z.string()),
    compact_result: optional(z.string()),
    compact_error: optional(z.string()),
  }),
  system(['api_retry'], {
    attempt: z.number(),
    max_retries: z.number(),
    retry_delay_ms: z.number(),
    error_status: optional(z.number()),
    error: optional(z.string()),
  }),
  system(['compact_boundary'], {
    compact_metadata: z.object({
      trigger: z.enum(['manual', 'auto']).catch('auto'),
      pre_tokens: optional(z.number()),
      post_tokens: optional(z.number()),
    }),
  }),
  system(['task_started'], {
    ...task,
    is_backgrounded: optional(z.boolean()),
    task_type: optional(z.string()),
  }),
  system(['task_progress'], task),
  system(['task_notification'], {
    ...task,
    status: z.string(),
    summary: optional(z.string()),
    output_file: optional(z.string()),
  }),
  system(['background_tasks_changed'], { tasks: z.array(z.object(task)) }),
  system(['hook_response'], {
    hook_name: optional(z.string()),
    outcome: optional(z.string()),
    stderr: optional(z.string()),
  }),
  system(['informational', 'notification', 'model_refusal_fallback'], {
    content: optional(z.string()),
    text: optional(z.string()),
  }),
  // Routine, or told again by a line that Parley does read.
  system(
    [
      'thinking_tokens',
      'task_updated',
      'session_state_changed',
      'session_title_changed',
      'commands_changed',
      'permission_denied',
      'hook_started',
      'hook_progress',
    ],
    {},
  ),
]);
export type SystemLine = z.infer<typeof SystemLine>;
export type SystemLineOf<Subtype> = Extract<SystemLine, { subtype: Subtype }>;
