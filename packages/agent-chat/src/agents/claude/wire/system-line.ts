import { z } from 'zod';
import { identified, optional } from '../../common/lenient.ts';
import { IGNORED_SUBTYPES } from './ignored.ts';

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
    plugin_errors: z.array(z.object({ plugin: z.string(), message: z.string() })).catch([]),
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
  system(['background_tasks_changed'], {
    tasks: z.array(z.object({ ...task, task_type: optional(z.string()), ambient: optional(z.boolean()) })),
  }),
  system(['commands_changed'], { commands: z.array(z.unknown()) }),
  system(['hook_response'], {
    hook_name: z.string().catch(''),
    hook_event: optional(z.string()),
    outcome: optional(z.string()),
    exit_code: optional(z.number()),
    output: optional(z.string()),
    stdout: optional(z.string()),
    stderr: optional(z.string()),
  }),
  system(['informational', 'local_command_output', 'model_refusal_fallback', 'model_refusal_no_fallback'], {
    content: optional(z.string()),
    level: optional(z.string()),
  }),
  system(['notification'], { key: optional(z.string()), text: z.string() }),
  system(['session_writes_lost', ...IGNORED_SUBTYPES], {}),
]);
export type SystemLine = z.infer<typeof SystemLine>;
export type SystemLineOf<Subtype> = Extract<SystemLine, { subtype: Subtype }>;
