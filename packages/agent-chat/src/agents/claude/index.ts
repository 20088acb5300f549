import type { AgentDefinition } from '../agent-definition.ts';
import { PROFILE } from './profile.ts';
import { ClaudeSession } from './session.ts';

const PROTOCOL_ARGUMENTS = [
  ['-p', '--verbose', '--include-partial-messages'],
  ['--input-format', 'stream-json'],
  ['--output-format', 'stream-json'],
  ['--permission-prompt-tool', 'stdio'],
  ['--thinking-display', 'summarized'],
  ['--forward-subagent-text'],
].flat();

export const claudeCode: AgentDefinition = {
  profile: PROFILE,
  executableName: 'claude',
  minimumVersion: '2.1.0',
  disturbingVariables: [
    'CLAUDECODE',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_SSE_PORT',
  ],
  bypassArgument: /^--dangerously-skip-permissions|bypassPermissions/,
  signInCheckArguments: ['auth', 'status'],

  launch({ resume, model, permissionMode }) {
    // Without this flag a project's own settings could choose the mode.
    const mode = PROFILE.permissionModes.find(({ id }) => id === permissionMode)?.id ?? 'default';
    return {
      args: [
        ...PROTOCOL_ARGUMENTS,
        '--permission-mode',
        mode,
        ...(model ? [`--model=${model}`] : []),
        ...(resume ? [`--resume=${resume}`] : []),
      ],
      env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' },
    };
  },

  createSession: (id, terminal, environment) => new ClaudeSession(id, terminal, environment),
};
