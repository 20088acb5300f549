import { z } from 'zod';
import type { ToolDetail } from '../../model/index.ts';
import { ParsedJSON } from '../common/lenient.ts';
import type { Output } from '../common/output.ts';
import type { SettingsWatch } from './settings-watch.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';

/** For `initialize`. The CLI calls this as each tool's turn comes, beside the user's hooks, even with `disableAllHooks`. */
export const TOOL_HOOKS = { PreToolUse: [{ hookCallbackIds: ['beforeTool'] }] };

const WRITING_TOOLS = /^(?:Bash|Edit|MultiEdit|NotebookEdit|Write|mcp__.*)$/;
/** A subagent's hook can come just ahead of its call. Some calls are never announced. */
const ANNOUNCEMENT_WAIT_MS = 500;

export const HookCall = z.object({
  subtype: z.literal('hook_callback'),
  input: z.object({ tool_name: z.string(), tool_input: ParsedJSON, tool_use_id: z.string() }),
});

/** Its card shows the input as it is, but its file must be known here. */
const NotebookEdit = z
  .object({ notebook_path: z.string() })
  .transform(({ notebook_path: path }): ToolDetail => ({
    type: 'edit',
    path,
    change: { type: 'replace', replacements: [] },
  }));

/** Resolves to the hook's answer once the host is ready for the tool. The answer can refuse, but never allows. */
export async function holdTool(
  { input: { tool_name: name, tool_input: input, tool_use_id } }: z.infer<typeof HookCall>,
  { beforeTool, sleep }: Output,
  tools: ToolCalls,
  settings: SettingsWatch,
): Promise<object> {
  const announced = tools.begin(tool_use_id);
  const refusal = await settings.refusal();
  if (refusal) {
    const denial = { permissionDecision: 'deny', permissionDecisionReason: refusal };
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } };
  }
  if (!beforeTool || !WRITING_TOOLS.test(name)) return {};

  if (announced) await Promise.race([announced, sleep(ANNOUNCEMENT_WAIT_MS)]);
  const id = tools.find(tool_use_id)?.id;
  const detail = (name === 'NotebookEdit' && NotebookEdit.safeParse(input).data) || toolDetail(name, input);
  if (id) await beforeTool({ id, name, kind: toolKind(name), detail }).catch(() => {});
  return {};
}
