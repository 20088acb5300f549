import { execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { AGENTS } from '@parley/agent-chat/agents';
import { agentEnvironment, readLoginEnvironment } from '../src/main/agents/environment.ts';
import { findExecutable } from '../src/main/agents/installation.ts';
import { runApp } from './run-app.ts';

const ANYWAY = '--no-demo';
const args = process.argv.slice(2);
const npmEnvironment = { ...process.env };

// npm puts the project's own programs on PATH, and the CLI that the tests use is not the user's agent.
process.env.PATH = process.env.PATH?.split(delimiter)
  .filter((folder) => !/(node_modules\/\.bin|node-gyp-bin)$/.test(folder))
  .join(delimiter);
delete process.env.ELECTRON_RUN_AS_NODE;

async function hasAgent(): Promise<boolean> {
  const isFound = async (login: NodeJS.ProcessEnv): Promise<boolean> =>
    (
      await Promise.all(
        AGENTS.map((agent) => findExecutable(agent, '', agentEnvironment(login, process.env, []))),
      )
    ).some(Boolean);
  return (await isFound({})) || isFound(await readLoginEnvironment());
}

if (args.includes(ANYWAY) || (await hasAgent())) {
  await runApp(args, process.env);
} else {
  const [{ profile }] = AGENTS;
  console.log(`No coding agent is installed, so this opens the demo.
  To install ${profile.name}: ${profile.commands?.install}
  If yours is not on PATH: npm start -- ${ANYWAY}, and give its path in Settings.`);
  const flags = args.filter((argument) => argument.startsWith('-'));
  execFileSync('tsx', ['e2e/demo/demo.ts', ...flags], { stdio: 'inherit', env: npmEnvironment });
}
