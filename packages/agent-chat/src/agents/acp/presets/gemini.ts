import { AgentKind } from '../../../model/index.ts';
import { textOfBlock } from '../../common/content-blocks.ts';
import { acpAgent } from '../preset.ts';
import type { Update } from '../wire.ts';

const INTERNAL = /^(<session_context>|\[Function (Call|Response): [^\]]*\]$)/;

function clean(update: Update, isReplay: boolean): Update | null {
  if ('toolCallId' in update) {
    // Output is padded to the width of a terminal, and a command that has not run has its folder in the place of output.
    const content = update.content?.flatMap((part) => {
      if (part.type !== 'content' || update.kind !== 'execute') return part;
      return update.status === 'pending'
        ? []
        : { ...part, content: { type: 'text', text: textOfBlock(part.content).replace(/(?<! ) +$/gm, '') } };
    });
    return { ...update, content };
  }
  if (!('content' in update)) return update;
  const mode = /^\[MODE_UPDATE\] (\w+)$/.exec(update.content)?.[1];
  if (mode) return { sessionUpdate: 'current_mode_update', currentModeId: mode };
  if (update.sessionUpdate === 'agent_thought_chunk')
    return { ...update, content: `${update.content.replace(/^\*\*\*\*\n/, '')}\n\n` };
  return isReplay && INTERNAL.test(update.content) ? null : update;
}

export const geminiCLI = acpAgent(
  { clean },
  {
    profile: {
      kind: AgentKind.parse('gemini'),
      name: 'Gemini CLI',
      commands: {
        install: 'npm install -g @google/gemini-cli',
        update: 'npm install -g @google/gemini-cli@latest',
      },
      compactPrompt: null,
      permissionModes: [
        { id: 'default', label: 'Ask first' },
        { id: 'autoEdit', label: 'Accept edits' },
        { id: 'plan', label: 'Plan only' },
      ],
      capabilities: ['terminal', 'signIn'],
    },
    executableName: 'gemini',
    disturbingVariables: ['GEMINI_CLI'],
    bypassArgument: /^-y$|yolo/,
    // Its terminal UI asks how to sign in.
    signInArguments: [],
    // Parley has asked the user about the folder already.
    launch: () => ({ args: ['--acp', '--skip-trust', '--approval-mode', 'default'], env: {} }),
    launchTerminal: ({ resume }) => ({ args: ['--skip-trust', `--resume=${resume}`], env: {} }),
  },
);
