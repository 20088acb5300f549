// Over ACP, Gemini CLI runs no BeforeTool hook, so a tool that one guards must not run at all.

import { z } from 'zod';
import { optional } from '../../common/lenient.ts';
import type { SettingsTexts } from './gemini-files.ts';
import { parseJSONWithComments } from './json-with-comments.ts';

const Hook = z.object({ name: optional(z.string()), command: optional(z.string()) }).catch({});
const Group = z.object({ matcher: optional(z.string()), hooks: optional(z.array(Hook)) }).catch({});
const Settings = z
  .object({
    hooks: optional(z.object({ BeforeTool: optional(z.array(Group)) })),
    hooksConfig: optional(
      z.object({ enabled: optional(z.boolean()), disabled: optional(z.array(z.string())) }),
    ),
  })
  .catch({});

const BUILT_IN_TOOLS = `activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs
  glob google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files
  read_mcp_resource replace run_shell_command save_memory tracker_add_dependency tracker_create_task
  tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch write_file
  write_todos`.split(/\s+/);

const ALL_TOOLS = '*';
const MCP_TOOLS = 'mcp_*';

/** A matcher may match any part of a name, so `write_file` also covers a server's `mcp_files_write_file`. */
function toolsMatching(matcher: string): string[] {
  let pattern: RegExp;
  try {
    pattern = new RegExp(matcher);
  } catch {
    // As for `*`.
    return [ALL_TOOLS];
  }
  const tools = BUILT_IN_TOOLS.filter((name) => pattern.test(name));
  if (tools.length === BUILT_IN_TOOLS.length) return [ALL_TOOLS];
  const namesOnlyBuiltIns = /^\^(\w+|\([\w|]+\))\$$/.test(matcher) && !/\bmcp_/.test(matcher);
  return namesOnlyBuiltIns ? tools : [...tools, MCP_TOOLS];
}

/** The tools that enabled hooks may guard, as a policy names them. A project cannot turn a hook off. */
export function hookedTools(texts: SettingsTexts, extensionHooks: readonly (string | null)[]): string[] {
  const read = (text: string | null): z.infer<typeof Settings> =>
    Settings.parse(parseJSONWithComments(text ?? '{}'));
  const project = read(texts.project);
  const own = [texts.system, texts.user, texts.defaults].map(read);
  const isEnabled = own.map((each) => each.hooksConfig?.enabled).find((value) => value !== undefined);
  if (isEnabled === false && !project.hooksConfig?.enabled) return [];

  const disabled = new Set(own.flatMap((each) => each.hooksConfig?.disabled ?? []));
  const tools = [...own, project, ...extensionHooks.map(read)]
    .flatMap((each) => each.hooks?.BeforeTool ?? [])
    .filter(({ hooks }) => hooks?.some(({ name, command }) => !disabled.has(name || command || '')))
    .flatMap(({ matcher = '' }) => toolsMatching(matcher.trim()));
  return tools.includes(ALL_TOOLS) ? [ALL_TOOLS] : [...new Set(tools)].toSorted();
}

export function hooksProblem(tools: readonly string[]): string {
  const names = tools.map((tool) => (tool === MCP_TOOLS ? 'all MCP tools' : tool)).join(', ');
  const off = tools.includes(ALL_TOOLS)
    ? 'all its tools are off'
    : `the tools they may cover are off: ${names}`;
  return `Gemini CLI does not run your BeforeTool hooks in a chat, so ${off}. Open as Terminal runs the hooks.`;
}
