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
      capabilities: [],
    },
    executableName: '',
    disturbingVariables: [],
    bypassArgument: /^--(yolo|dangerously)/,
    signInArguments: [],
    launch: () => ({ args: [], env: {} }),
  },
);
