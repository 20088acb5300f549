import { AgentKind } from '../../../model/index.ts';
import { acpAgent } from '../preset.ts';

/** Any other agent that speaks ACP, by the command that the user gives in Settings. */
export const customAgent = acpAgent(
  {},
  {
    profile: {
      kind: AgentKind.parse('acp'),
      name: 'ACP agent',
      commands: null,
      compactPrompt: null,
      permissionModes: [],
      capabilities: ['signIn'],
    },
    executableName: '',
    disturbingVariables: [],
    bypassArgument: /^--(yolo|dangerously)/,
    signInArguments: [],
    negotiateSignIn: async (terminal, request) =>
      (await import('../sign-in.ts')).negotiateSignIn(terminal, request),
    launch: () => ({ args: [], env: {} }),
  },
);
