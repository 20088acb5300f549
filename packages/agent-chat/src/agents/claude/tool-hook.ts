import { z } from 'zod';
import type { ToolDetail } from '../../model/index.ts';
import type { Output } from '../common/output.ts';
import type { PlanGuard, Verdict } from './plan-guard.ts';
import type { SettingsWatch } from './settings-watch.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import type { HookInput } from './wire/hook.ts';

/** For `initialize`. The CLI calls this as each tool's turn comes, beside the user's hooks, even with `disableAllHooks`. */
export const TOOL_HOOKS = { PreToolUse: [{ hookCallbackIds: ['beforeTool'] }] };

const WRITING_TOOLS = /^(?:Bash|Edit|MultiEdit|NotebookEdit|Write|mcp__.*)$/;
/** A subagent's hook can come just ahead of its call. Some calls are never announced. */
const ANNOUNCEMENT_WAIT_MS = 500;

interface Parts {
  readonly tools: ToolCalls;
  readonly settings: SettingsWatch;
  readonly planGuard: PlanGuard;
}

/** Its card shows the input as it is, but its file must be known here. */
const NotebookEdit = z
  .object({ notebook_path: z.string() })
  .transform(({ notebook_path: path }): ToolDetail => ({
    type: 'edit',
    path,
    change: { type: 'replace', replacements: [] },
  }));

const answerOf = (verdict: Verdict | null): object =>
  verdict
    ? {
        hookSpecificOutput: {
          hookEventName: 'PreToolUse',
          permissionDecision: verdict.decision,
          permissionDecisionReason: verdict.reason,
        },
      }
    : {};

/** Resolves to the hook's answer once the host is ready for the tool. The answer can refuse or ask, but never allows. */
export async function holdTool(
  call: HookInput,
  { beforeTool, sleep }: Output,
  { tools, settings, planGuard }: Parts,
): Promise<object> {
  const { tool_name: name, tool_input: input, tool_use_id } = call;
  const announced = tools.begin(tool_use_id);
  const refusal = await settings.refusal();
  if (refusal) return answerOf({ decision: 'deny', reason: refusal });
  const verdict = await planGuard.judge(call);
  if (verdict?.decision === 'deny' || !beforeTool || !WRITING_TOOLS.test(name)) return answerOf(verdict);

  if (announced) await Promise.race([announced, sleep(ANNOUNCEMENT_WAIT_MS)]);
  const id = tools.find(tool_use_id)?.id;
  const detail = (name === 'NotebookEdit' && NotebookEdit.safeParse(input).data) || toolDetail(name, input);
  if (id) await beforeTool({ id, name, kind: toolKind(name), detail }).catch(() => {});
  return answerOf(verdict);
}
