import { z } from 'zod';
import type { ToolDetail } from '../../model/index.ts';
import { ParsedJSON } from '../common/lenient.ts';
import type { Output } from '../common/output.ts';
import type { ControlChannel } from './control-channel.ts';
import { toolDetail, toolKind } from './tools/catalog.ts';
import type { ToolCalls } from './tools/tool-calls.ts';
import type { LineOf } from './wire/line.ts';

/** For `initialize`. The CLI calls this hook beside the user's own, even with `disableAllHooks`. */
export const TOOL_HOOKS = {
  PreToolUse: [
    { matcher: 'Bash|Edit|MultiEdit|NotebookEdit|Write|mcp__.*', hookCallbackIds: ['beforeTool'] },
  ],
};

const HookCall = z.object({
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

/** Holds a tool until the host is ready for it. The answer decides nothing. Returns false for any other request. */
export function holdTool(
  { request, request_id }: LineOf<'control_request'>,
  { beforeTool }: Output,
  tools: ToolCalls,
  control: ControlChannel,
): boolean {
  const parsed = HookCall.safeParse(request).data;
  if (!parsed) return false;
  const { tool_name: name, tool_input: input, tool_use_id } = parsed.input;
  const id = tools.find(tool_use_id)?.id;
  const detail = (name === 'NotebookEdit' && NotebookEdit.safeParse(input).data) || toolDetail(name, input);
  const letRun = (): void => control.respond(request_id, {});
  Promise.resolve(id && beforeTool?.({ id, name, kind: toolKind(name), detail })).then(letRun, letRun);
  return true;
}
