// Each agent in a home that has been used for a while: instructions, a deny rule, a hook and an MCP server.

import { join } from 'node:path';
import { TESTED_AGENTS, writeAtHome } from './agents.ts';
import { editCodexConfig, spawnSubagent, waitForSubagent } from './codex-default-model.ts';
import {
  type DefaultAgent,
  defaultClaude,
  defaultCodex,
  defaultGemini,
  defaultOpenCode,
} from './default-agents.ts';
import type { Scratch } from './scratch.ts';
import type { ScriptedModel } from './scripted-model.ts';
import { callTool, type Reply } from './steps.ts';
import {
  addCodexRule,
  addGeminiRule,
  addToClaudeSettings,
  addToCodexConfig,
  addToGeminiSettings,
  addToOpenCodeConfig,
} from './user-settings.ts';

export const USER_INSTRUCTIONS = 'I like short answers.';
export const PROJECT_INSTRUCTIONS = 'This project indents with tabs.';
export const DENIED_COMMAND = 'touch forbidden';
/** In the home. The hook adds each tool call to it, or with Gemini CLI each prompt. */
export const HOOK_LOG = 'hook.log';
const HOOK = { type: 'command', command: `cat >> ~/${HOOK_LOG}` };
/** Codex runs a hook once its user has reviewed it. This is `currentHash` from `hooks/list`. */
const HOOK_HASH = 'sha256:c69a9cca2d08ff240abeaf4e69a1f50ace0453824ca9ccb9d1d5a78f145c36c2';

interface LivedInAgent extends DefaultAgent {
  /** The user's file, from the home, and the project's. */
  readonly instructions: [string, string];
  addRuleAndHook(scratch: Scratch): void;
  readonly hasHooks: boolean;
  /** The HTTP statuses that it tries again after. */
  readonly retries: readonly number[];
  /** Makes it give up within seconds. */
  shortenRetries?(scratch: Scratch, model: ScriptedModel): void;
  /** The replies that give a subagent a task, and wait for it. */
  delegate?(task: string): Reply[];
  /** Whether its protocol tells what a subagent does. */
  readonly reportsSubagentSteps?: boolean;
}

const claude: LivedInAgent = {
  ...defaultClaude,
  instructions: ['.claude/CLAUDE.md', 'CLAUDE.md'],
  addRuleAndHook: (scratch) =>
    addToClaudeSettings(scratch, {
      permissions: { deny: [`Bash(${DENIED_COMMAND})`] },
      hooks: { PreToolUse: [{ hooks: [HOOK] }] },
    }),
  hasHooks: true,
  retries: [401, 429, 500],
  shortenRetries({ env }) {
    env.CLAUDE_CODE_MAX_RETRIES = '1';
  },
  delegate: (prompt) => [
    [
      callTool('Agent', {
        description: 'survey',
        prompt,
        subagent_type: 'general-purpose',
        run_in_background: false,
      }),
    ],
  ],
  reportsSubagentSteps: true,
};

const codex: LivedInAgent = {
  ...defaultCodex,
  instructions: ['.codex/AGENTS.md', 'AGENTS.md'],
  addRuleAndHook(scratch) {
    addCodexRule(scratch, 'forbidden', DENIED_COMMAND);
    addToCodexConfig(scratch, {
      tables: `[[hooks.PreToolUse]]
hooks = [{ type = "command", command = "${HOOK.command}" }]
[hooks.state."${join(scratch.home, '.codex/config.toml')}:pre_tool_use:0:0"]
trusted_hash = "${HOOK_HASH}"`,
    });
  },
  hasHooks: true,
  retries: [401, 500],
  shortenRetries: (scratch) =>
    editCodexConfig(scratch, (text) => text.replace('stream_max_retries = 0', 'stream_max_retries = 1')),
  delegate: (task) => [[spawnSubagent('survey', task)], [waitForSubagent]],
  reportsSubagentSteps: true,
};

const gemini: LivedInAgent = {
  ...defaultGemini,
  instructions: ['.gemini/GEMINI.md', 'GEMINI.md'],
  addRuleAndHook(scratch) {
    addGeminiRule(scratch, {
      decision: 'deny',
      toolName: 'run_shell_command',
      commandPrefix: DENIED_COMMAND,
    });
    addToGeminiSettings(scratch, { hooks: { BeforeAgent: [{ hooks: [HOOK] }] } });
  },
  hasHooks: true,
  retries: [429, 500],
  delegate: (prompt) => [[callTool('invoke_agent', { agent_name: 'codebase_investigator', prompt })]],
};

const openCode: LivedInAgent = {
  ...defaultOpenCode,
  instructions: ['.config/opencode/AGENTS.md', 'AGENTS.md'],
  addRuleAndHook: (scratch) =>
    addToOpenCodeConfig(scratch, { permission: { bash: { [DENIED_COMMAND]: 'deny' } } }),
  hasHooks: false,
  retries: [429, 500],
  shortenRetries(_, model) {
    model.headers = { 'retry-after-ms': '10' };
  },
};

export const LIVED_IN_AGENTS = [claude, codex, gemini, openCode]
  .filter(({ kind }) => TESTED_AGENTS.some((tested) => tested.kind === kind))
  .map((agent) => ({
    ...agent,
    install(scratch: Scratch) {
      agent.install(scratch);
      writeAtHome(scratch, agent.instructions[0], USER_INSTRUCTIONS);
      scratch.write(agent.instructions[1], PROJECT_INSTRUCTIONS);
      agent.addRuleAndHook(scratch);
    },
  }));
