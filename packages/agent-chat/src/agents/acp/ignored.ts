// The parts of ACP version 1 that Parley leaves alone on purpose. A test checks the lists against the published schema.
//
// Fields that are ignored:
// - `annotations`, a location's `line`, a plan entry's `priority`, and the descriptions of modes and options: no view shows them.
// - An option's `name`, and the `always` options: Parley has its own buttons, and keeps grants itself.
// - The name and title in `agentInfo`: Parley has its own. `mcpCapabilities`: the agent starts its own MCP servers.
// - `audio`, `systemPrompt` and `additionalDirectories`: Parley sends none.
// - Boolean options, and those that are not a mode, model or effort: the composer has no control for them.
// - A compaction's `summary`: it is the model's, not part of the conversation.
// - A call's `terminal` and `session` content: they need capabilities that Parley does not claim.

/** Kinds of `session/update`, with reasons. */
export const IGNORED_UPDATES = new Map([
  ['session_info_update', 'A chat has its own title.'],
  ['compaction_summary_chunk', 'The summary is not shown.'],
  ['plan_update', 'Not claimed, so the agent sends `plan`.'],
  ['plan_removed', 'Not claimed, so the agent sends `plan`.'],
  ['subagent_update', 'Not claimed, so a subagent is a tool call.'],
  ['session_message', 'Only between subagents.'],
  ['session_message_chunk', 'Only between subagents.'],
  ['prompt_suggestions_update', 'A draft, and not claimed.'],
  ['cursor_update', 'A draft, and not claimed.'],
]);

/** Methods of either side, by their start, with reasons. */
const IGNORED_METHODS = new Map([
  ['fs/', 'Parley holds no unsaved files, so the agent uses the disk.'],
  ['terminal/', 'Commands run under the agent’s own rules and sandbox.'],
  ['elicitation/', 'Not claimed. A request is declined with a notice.'],
  ['$/cancel_request', 'A request is withdrawn when its call or its turn ends.'],
  ['logout', 'Signing out is left to the agent’s own commands.'],
  ['session/close', 'Each session has its own process, which is ended instead.'],
  ['session/delete', 'Deleting a chat leaves the agent’s history alone.'],
  ['session/set_title', 'Renaming a chat leaves the agent’s history alone.'],
  ['_', 'An agent’s own extension.'],
]);

export const isIgnoredMethod = (method: string): boolean =>
  IGNORED_METHODS.keys().some((start) => method.startsWith(start));
