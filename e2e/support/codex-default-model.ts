// Codex on its own default model, which calls most tools from JavaScript ("code mode") and has subagents.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codex, type TestedAgent } from './agents.ts';
import type { Scratch } from './scratch.ts';
import { callTool, type Step } from './steps.ts';

export function editCodexConfig({ home }: Scratch, edit: (text: string) => string): void {
  const path = join(home, '.codex/config.toml');
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
}

const forgetModel = (scratch: Scratch): void =>
  editCodexConfig(scratch, (text) => text.replace('model = "scripted"\n', ''));

/** Calls a tool such as `exec_command` or `mcp__charts__draw_chart`, and gives the model its result. */
export const callInCodeMode = (tool: string, input: object | string): Step =>
  callTool('exec', { source: `text(await tools.${tool}(${JSON.stringify(input)}));` });

/** The subagent's requests have `isFromSubagent`, and `task` as their `prompt`. `name` is in snake case. */
export const spawnSubagent = (name: string, task: string): Step =>
  callTool('collaboration::spawn_agent', { task_name: name, message: task, fork_turns: 'none' });

export const waitForSubagent: Step = callTool('collaboration::wait_agent', { timeout_ms: 120_000 });

export const codexOnDefaultModel: TestedAgent = {
  ...codex,
  install(scratch) {
    codex.install(scratch);
    forgetModel(scratch);
  },
  signOut(scratch) {
    codex.signOut(scratch);
    forgetModel(scratch);
  },
  run: (cmd) => callInCodeMode('exec_command', { cmd }),
  edit: (path, line, newLine) => [
    [
      callInCodeMode(
        'apply_patch',
        `*** Begin Patch\n*** Update File: ${path}\n@@\n-${line}\n+${newLine}\n*** End Patch`,
      ),
    ],
  ],
};
