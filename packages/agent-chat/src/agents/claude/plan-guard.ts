import { z } from 'zod';
import { isReadOnlyCommand } from '../../tools/shell-command.ts';
import { optional } from '../common/lenient.ts';
import type { ControlChannel } from './control-channel.ts';
import type { SettingsWatch } from './settings-watch.ts';
import { toolKind } from './tools/catalog.ts';
import type { HookInput } from './wire/hook.ts';

export interface Verdict {
  readonly decision: 'deny' | 'ask';
  readonly reason: string;
}

export const NO_EDITS =
  'Plan mode is on, so only your plan file can be edited. Put this change in the plan, then call ExitPlanMode.';
const MAY_WRITE = 'This could change something, so Plan only asks every time.';

const COMMAND_TOOLS = new Set(['Bash', 'Monitor']);
const WORKTREE_TOOLS = new Set(['EnterWorktree', 'ExitWorktree']);
const Input = z.object({ command: optional(z.string()), file_path: optional(z.string()) }).catch({});
const MCPTool = z.object({
  name: z.string(),
  annotations: optional(z.object({ readOnly: optional(z.boolean()) })),
});
const MCPStatus = z
  .object({ mcpServers: z.array(z.object({ name: z.string(), tools: z.array(MCPTool).catch([]) })) })
  .catch({ mcpServers: [] });

const mcpName = (server: string, tool: string): string =>
  `mcp__${server}__${tool}`.replaceAll(/[^\w-]/g, '_');

/** Makes Plan only true. The CLI's own plan mode edits once allowed, and runs what an allow rule matches. */
export class PlanGuard {
  /** The chat's mode, as the CLI last reported it. */
  chatMode = 'default';
  readonly #control: ControlChannel;
  readonly #settings: SettingsWatch;
  readonly #forcedToAsk = new Set<string | undefined>();
  readonly #possiblePlans = new Set<string | undefined>();

  constructor(control: ControlChannel, settings: SettingsWatch) {
    this.#control = control;
    this.#settings = settings;
  }

  /** Null leaves the call to the CLI. The user's deny rules outrank an `ask`. */
  async judge(call: HookInput): Promise<Verdict | null> {
    // A subagent can have a looser mode of its own.
    const isPlanning = call.permission_mode === 'plan' || (call.agent_id && this.chatMode === 'plan');
    if (!isPlanning) return null;

    if (toolKind(call.tool_name) === 'edit') {
      if (!this.#isInPlansFolder(call)) return { decision: 'deny', reason: NO_EDITS };
      this.#possiblePlans.add(call.tool_use_id);
      return null;
    }
    if (!(await this.#mayWrite(call))) return null;
    this.#forcedToAsk.add(call.tool_use_id);
    return { decision: 'ask', reason: MAY_WRITE };
  }

  /** Whether the call would have asked whatever the allow rules say. */
  wasForcedToAsk(toolUseID: string | undefined): boolean {
    return this.#forcedToAsk.has(toolUseID);
  }

  /** Only the CLI knows its plan file's name. It asks about any other file in that folder, for one of these reasons. */
  isEditBesidePlan(toolUseID: string | undefined, reasonForAsking: string | undefined): boolean {
    return (
      this.#possiblePlans.has(toolUseID) && (reasonForAsking === 'mode' || reasonForAsking === 'safetyCheck')
    );
  }

  #isInPlansFolder({ tool_input, transcript_path }: HookInput): boolean {
    const folder = /^(.*\/)[^/]+\.md$/.exec(Input.parse(tool_input).file_path ?? '')?.[1];
    if (!folder) return false;
    // The default is beside the transcripts, wherever CLAUDE_CONFIG_DIR puts those.
    if (folder === transcript_path?.replace(/^(.*)\/projects\/.*/, '$1/plans/')) return true;
    const names = this.#settings.current.effective.plansDirectory?.split('/');
    return names !== undefined && folder.endsWith(`${names.filter((name) => /[^.]/.test(name)).join('/')}/`);
  }

  async #mayWrite({ tool_name: name, tool_input }: HookInput): Promise<boolean> {
    if (COMMAND_TOOLS.has(name)) return !isReadOnlyCommand(Input.parse(tool_input).command ?? '');
    if (!name.startsWith('mcp__')) return WORKTREE_TOOLS.has(name);
    const { mcpServers } = MCPStatus.parse(await this.#control.request('mcp_status').catch(() => null));
    return !mcpServers.some((server) =>
      server.tools.some((tool) => tool.annotations?.readOnly && mcpName(server.name, tool.name) === name),
    );
  }
}
