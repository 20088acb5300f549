// What the CLI sends and Parley leaves unread on purpose, from the types of Agent SDK 0.3.358 and from runs of the CLI.
//
// Fields:
// - Told by another line: a result's `subtype`, `stop_reason`, `permission_denials`, `modelUsage`, `local_command` and
//   `user_message_uuid(s)`; the inventories, `effort` and `apiKeySource` in `init`; a line's `agent_id`, `subagent_type`
//   and `task_description`; a task's `prompt`, `usage` and nesting; `retracted_message_uuids`; `context_usage` and
//   `usage_report`; a request's `title`, `display_name`, `description`, `blocked_path` and `mcp_server`.
// - For features that Parley does not turn on: auto mode, fast mode, output styles, structured output, deferred tools,
//   waiting out a usage limit, SDK plugins and servers, and remote sessions.
// - For diagnostics: timings, request and run ids, `preserved_*`, `no_response`, and the kind of a result's `origin`.
// - For buying extra usage, which is done on the web: `overage*` but for `overageInUse`, and `canUserPurchaseCredits`.
// - `default_to_no` and `non_blocking`: no answer is ever preselected, and a request never blocks typing.
//
// The requests `elicitation`, `request_user_dialog` and `mcp_message` are declined, with a notice.

export const IGNORED_TYPES = [
  'keep_alive',
  // The cards say the same.
  'tool_use_summary',
  // `/goal` reports in its own replies.
  'active_goal',
  // Sent only with options that Parley does not pass.
  'auth_status',
  'prompt_suggestion',
] as const;

export const IGNORED_SUBTYPES = [
  // Told again by a line that Parley does read.
  'thinking_tokens',
  'task_updated',
  'session_state_changed',
  'permission_denied',
  'hook_started',
  'hook_progress',
  'turn_preempted',
  'post_turn_summary',
  'task_summary',
  // Parley asks git itself, and has its own titles.
  'vcs_state_changed',
  'code_change_published',
  'session_title_changed',
  // The CLI's own housekeeping.
  'memory_recall',
  'shell_cwd',
  'per_turn_effort_changed',
  // About requests that Parley does not make, or declines.
  'control_request_progress',
  'elicitation_complete',
  // For remote and hosted sessions.
  'files_persisted',
  'mirror_error',
  'plugin_install',
  'worker_shutting_down',
] as const;
