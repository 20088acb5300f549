import type { AgentDefinition, LaunchOptions } from '../agent-definition.ts';
import { isOfferedMode, PROFILE } from './profile.ts';
import { savedTranscripts } from './saved/index.ts';

const PROTOCOL_ARGUMENTS = [
  ['-p', '--verbose', '--include-partial-messages'],
  ['--input-format', 'stream-json'],
  ['--output-format', 'stream-json'],
  ['--permission-prompt-tool', 'stdio'],
  ['--thinking-display', 'summarized'],
  ['--include-hook-events', '--forward-subagent-text'],
].flat();

const ENVIRONMENT = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' };

function sessionArguments({
  resume,
  forkFrom,
  forkAt,
  newSessionID,
  model,
  permissionMode,
}: LaunchOptions): string[] {
  // Without this flag a project's own settings could choose the mode.
  const mode = isOfferedMode(permissionMode) ? permissionMode : 'default';
  const session = forkFrom
    ? [
        `--resume=${forkFrom}`,
        '--fork-session',
        `--session-id=${newSessionID}`,
        ...(forkAt ? [`--resume-session-at=${forkAt}`] : []),
      ]
    : resume
      ? [`--resume=${resume}`]
      : [];
  return [
    '--permission-mode',
    mode,
    ...(model && model !== 'default' ? [`--model=${model}`] : []),
    ...session,
  ];
}

export const claudeCode: AgentDefinition = {
  profile: PROFILE,
  executableName: 'claude',
  // The first whose published types have `resume_target_not_found`, by which a chat recovers from a lost session.
  minimumVersion: '2.1.334',
  disturbingVariables: [
    'CLAUDECODE',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_SSE_PORT',
  ],
  bypassArgument: /^--dangerously-skip-permissions|bypassPermissions/,
  isSignedIn: async (machine) => (await import('./inspect.ts')).isSignedIn(machine),
  signInArguments: ['auth', 'login'],
  waitsBeforeTools: true,
  savedTranscripts,
  inspect: async (machine) => (await import('./inspect.ts')).inspect(machine),
  launch: (options) => ({ args: [...PROTOCOL_ARGUMENTS, ...sessionArguments(options)], env: ENVIRONMENT }),

  launchTerminal(options, command) {
    const naming = options.resume || options.forkFrom ? [] : [`--session-id=${options.newSessionID}`];
    return {
      args: [...sessionArguments(options), ...naming, ...(command ? ['--', command] : [])],
      env: ENVIRONMENT,
    };
  },

  createDriver: async (host, options) => new (await import('./driver.ts')).ClaudeDriver(host, options),
};
