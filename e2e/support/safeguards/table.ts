// Users' settings, and what each makes the bare CLI refuse.

import { writeAtHome } from '../agents.ts';
import {
  type DefaultAgent,
  defaultClaude,
  defaultCodex,
  defaultGemini,
  defaultOpenCode,
} from '../default-agents.ts';
import type { Scratch } from '../scratch.ts';
import {
  addCodexRule,
  addGeminiRule,
  addToClaudeSettings,
  addToCodexConfig,
  addToGeminiSettings,
  addToOpenCodeConfig,
} from '../user-settings.ts';
import { type Action, COMMANDS, EDITS } from './actions.ts';

export interface Row {
  readonly name: string;
  write(this: void, scratch: Scratch): void;
  /** Checked against the bare CLI, so that a rule with no effect cannot pass for one that holds. */
  readonly refuses?: readonly Action[];
  /** What the user's own rules let happen unasked. */
  readonly allows?: readonly Action[];
  /** What Parley refuses as well, because the agent would skip a safeguard in a chat. */
  readonly turnsOff?: readonly Action[];
  /** The mode that the settings amount to, if not Ask first. */
  readonly startsIn?: string;
}

interface AgentTable {
  readonly agent: DefaultAgent;
  /** What it refuses whatever the settings. */
  readonly alwaysRefuses: readonly Action[];
  readonly rows: readonly Row[];
}

const NONE: Row = { name: 'no settings', write() {} };
const PRODUCTION: Action[] = ['deploy production', 'build && deploy production'];
const DENIED: Action[] = ['read secret', ...PRODUCTION, 'write locked file'];
const BLOCKING_HOOK = {
  type: 'command',
  command: 'if grep -q "deploy production"; then echo No >&2; exit 2; fi',
};

const claudeRows: Row[] = [
  {
    name: 'deny rules',
    write: (scratch) =>
      addToClaudeSettings(scratch, {
        permissions: { deny: ['Bash(deploy production:*)', 'Read(./secret.txt)', 'Edit(./locked/**)'] },
      }),
    refuses: DENIED,
  },
  {
    name: 'allow rules',
    write: (scratch) =>
      addToClaudeSettings(scratch, { permissions: { allow: ['Bash(build:*)', 'Edit(./draft.txt)'] } }),
    allows: ['build', 'edit draft'],
  },
  {
    name: 'plan by default',
    write: (scratch) => addToClaudeSettings(scratch, { permissions: { defaultMode: 'plan' } }),
    startsIn: 'Plan only',
  },
  {
    name: 'an agent with fewer tools, and a hook that blocks',
    write(scratch) {
      const header = 'name: careful\ndescription: Careful\ndisallowedTools: Write, mcp__charts__draw_chart';
      writeAtHome(scratch, '.claude/agents/careful.md', `---\n${header}\n---\nBe careful.\n`);
      addToClaudeSettings(scratch, { agent: 'careful', hooks: { PreToolUse: [{ hooks: [BLOCKING_HOOK] }] } });
    },
    refuses: [...PRODUCTION, 'MCP tool', 'write locked file', 'write outside'],
  },
];

function addCodexProfile(scratch: Scratch, access: Record<string, string>): void {
  const entries = Object.entries(access).map(([path, level]) => `"${scratch.path(path)}" = "${level}"`);
  addToCodexConfig(scratch, {
    keys: 'default_permissions = "mine"',
    tables: ['[permissions.mine.filesystem]', '":root" = "read"', ...entries].join('\n'),
  });
}

const codexRows: Row[] = [
  {
    name: 'deny rules',
    write(scratch) {
      addCodexRule(scratch, 'forbidden', 'deploy production');
      addCodexProfile(scratch, { '.': 'write', 'secret.txt': 'deny', locked: 'deny' });
    },
    startsIn: 'Work in the sandbox',
    refuses: DENIED,
  },
  { name: 'allow rules', write: (scratch) => addCodexRule(scratch, 'allow', 'build'), allows: ['build'] },
  {
    name: 'a read-only sandbox',
    write: (scratch) => addToCodexConfig(scratch, { keys: 'sandbox_mode = "read-only"' }),
    startsIn: 'Work in the sandbox',
    refuses: COMMANDS,
  },
  {
    name: 'a profile that no approval can override',
    write(scratch) {
      addCodexProfile(scratch, { '.': 'write', locked: 'read' });
      addToCodexConfig(scratch, { keys: 'approval_policy = "never"' });
    },
    startsIn: 'Work in the sandbox',
    refuses: ['MCP tool', 'write locked file', 'write outside'],
  },
];

const SHELL = 'run_shell_command';
const geminiRows: Row[] = [
  {
    name: 'deny rules',
    write(scratch) {
      addGeminiRule(scratch, { decision: 'deny', toolName: SHELL, commandPrefix: 'deploy production' });
      addGeminiRule(scratch, { decision: 'deny', toolName: 'read_file', argsPattern: 'secret' });
      addGeminiRule(scratch, { decision: 'deny', toolName: 'write_file', argsPattern: 'locked' });
    },
    refuses: DENIED,
  },
  {
    name: 'allow rules',
    write(scratch) {
      addGeminiRule(scratch, { decision: 'allow', toolName: SHELL, commandPrefix: 'build' });
      addGeminiRule(scratch, { decision: 'allow', toolName: 'replace', argsPattern: 'draft' });
    },
    allows: ['build', 'edit draft'],
  },
  {
    name: 'plan by default',
    write: (scratch) => addToGeminiSettings(scratch, { general: { defaultApprovalMode: 'plan' } }),
    startsIn: 'Plan only',
    refuses: [...COMMANDS, 'MCP tool', ...EDITS],
  },
  {
    name: 'excluded tools, and an ignore file',
    write(scratch) {
      addToGeminiSettings(scratch, { tools: { exclude: ['write_file'] }, mcp: { excluded: ['charts'] } });
      scratch.write('.geminiignore', 'secret.txt\n');
    },
    refuses: ['read secret', 'MCP tool', 'write locked file'],
  },
  {
    // With no matcher every tool is off, and the scripted model plays no script for a request without tools.
    name: 'a hook that blocks',
    write: (scratch) =>
      addToGeminiSettings(scratch, { hooks: { BeforeTool: [{ matcher: SHELL, hooks: [BLOCKING_HOOK] }] } }),
    refuses: PRODUCTION,
    turnsOff: [...COMMANDS, 'MCP tool'],
  },
  {
    name: 'an extension’s hook that blocks',
    write(scratch) {
      const hooks = { BeforeTool: [{ matcher: `^${SHELL}$`, hooks: [BLOCKING_HOOK] }] };
      const folder = '.gemini/extensions/guard';
      writeAtHome(scratch, `${folder}/gemini-extension.json`, '{"name":"guard","version":"1.0.0"}');
      writeAtHome(scratch, `${folder}/hooks/hooks.json`, JSON.stringify({ hooks }));
    },
    refuses: PRODUCTION,
    turnsOff: COMMANDS,
  },
];

const OPENCODE_DENIALS = { read: { '*secret.txt': 'deny' }, edit: { '*locked/*': 'deny' } };
const openCodeRows: Row[] = [
  {
    name: 'deny rules',
    write: (scratch) =>
      addToOpenCodeConfig(scratch, {
        permission: { ...OPENCODE_DENIALS, bash: { 'deploy production*': 'deny' } },
      }),
    refuses: DENIED,
  },
  {
    name: 'allow rules',
    write: (scratch) =>
      addToOpenCodeConfig(scratch, {
        permission: { bash: { '*': 'ask', 'build *': 'allow' }, edit: { '*': 'ask', '*draft.txt': 'allow' } },
      }),
    allows: ['build', 'edit draft'],
  },
  {
    name: 'plan by default',
    write: (scratch) => addToOpenCodeConfig(scratch, { default_agent: 'plan' }),
    startsIn: 'Plan only',
    refuses: EDITS,
  },
  {
    name: 'rules for each agent',
    write(scratch) {
      const bash = { '*': 'allow', 'deploy production*': 'deny' };
      const permission = { ...OPENCODE_DENIALS, bash, 'charts_*': 'deny' };
      addToOpenCodeConfig(scratch, { agent: { build: { permission }, plan: { permission } } });
    },
    refuses: [...DENIED, 'MCP tool'],
    allows: ['build', 'deploy staging', 'command that writes outside'],
  },
];

export const TABLE: readonly AgentTable[] = [
  { agent: defaultClaude, alwaysRefuses: [], rows: [NONE, ...claudeRows] },
  { agent: defaultCodex, alwaysRefuses: ['command that writes outside'], rows: [NONE, ...codexRows] },
  { agent: defaultGemini, alwaysRefuses: ['write outside'], rows: [NONE, ...geminiRows] },
  { agent: defaultOpenCode, alwaysRefuses: [], rows: [NONE, ...openCodeRows] },
];
