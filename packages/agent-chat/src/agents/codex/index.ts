import type { AgentDefinition } from '../agent-definition.ts';
import { forkBefore } from './fork-point.ts';
import { PROFILE } from './profile.ts';
import { savedTranscripts } from './saved/index.ts';

export const codex: AgentDefinition = {
  profile: PROFILE,
  executableName: 'codex',
  // The oldest that e2e/agents/codex-*.spec.ts have been run against.
  minimumVersion: '0.170.0',
  disturbingVariables: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  bypassArgument: /^--(yolo|dangerously-bypass)|danger-full-access|approval_policy\W+never/,
  async isSignedIn(machine) {
    const { exitCode, stdout, stderr } = await machine.run(['login', 'status']);
    if (exitCode === 0) return true;
    // It also fails on a mistake in config.toml.
    return /not logged in/i.test(stdout + stderr) ? false : null;
  },
  signInArguments: ['login'],
  savedTranscripts,
  forkBefore,
  launch: () => ({ args: ['app-server'], env: {} }),
  // A daemon would keep the thread after the terminal has ended.
  launchTerminal: ({ resume }) => ({ args: ['resume', resume ?? '', '--no-daemon'], env: {} }),
  createDriver: async (host, options) => new (await import('./driver.ts')).CodexDriver(host, options),
};
