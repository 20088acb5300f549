import { AgentKind } from '../../../model/index.ts';
import type { Invocation, LaunchOptions } from '../../agent-definition.ts';
import { acpAgent } from '../preset.ts';
import type { Quirks } from '../quirks.ts';

const safeEnvironment = ({ secret }: LaunchOptions, more = {}): Invocation['env'] => ({
  // By default it runs and edits unasked, and serves its whole API on a port with no password.
  OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask', webfetch: 'ask', ...more }),
  OPENCODE_SERVER_PASSWORD: secret,
});

const quirks: Quirks = {
  givesSnippets: true,
  modeWithoutEdits: 'plan',
  countsLastCall: true,
  objectionTo: (model) =>
    model.startsWith('opencode/')
      ? `OpenCode would send this to ${model}, on its own hosted service, which you have not chosen here. Choose a model, or sign in to a provider.`
      : null,
};

export const openCode = acpAgent(quirks, {
  profile: {
    kind: AgentKind.parse('opencode'),
    name: 'OpenCode',
    commands: { install: 'npm install -g opencode-ai', update: 'opencode upgrade' },
    compactPrompt: '/compact',
    permissionModes: [
      { id: 'build', label: 'Ask first' },
      { id: 'plan', label: 'Plan only' },
    ],
    capabilities: ['terminal', 'signIn'],
  },
  executableName: 'opencode',
  disturbingVariables: ['OPENCODE', 'OPENCODE_SERVER_PASSWORD'],
  bypassArgument: /^--(auto$|yolo|dangerously)/,
  signInArguments: ['auth', 'login'],
  // It does not pass a subagent's request on over ACP, and would wait for ever for the answer.
  launch: (options) => ({ args: ['acp'], env: safeEnvironment(options, { task: 'deny' }) }),
  launchTerminal: (options) => ({ args: [`--session=${options.resume}`], env: safeEnvironment(options) }),
});
