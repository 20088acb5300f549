import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentKind } from '@parley/agent-chat';
import {
  type AgentDefinition,
  FRESH_LAUNCH,
  type SignInRequest,
  type SignInStep,
} from '@parley/agent-chat/agents';
import { type Launch, PtyTerminal } from '../terminal/pty-terminal.ts';
import { type InstalledAgent, launchOf } from './launch.ts';

/** Long enough to sign in with a browser. */
const SIGN_IN_DEADLINE_MS = 5 * 60_000;

export type SignInOutcome =
  | Exclude<SignInStep, { type: 'runInTerminal' }>
  | { readonly type: 'runInTerminal'; readonly launch: Launch };

/** Signs in outside any project, since none need have been trusted yet. */
export class SignIns {
  readonly #runsFolder: string;
  readonly #underWay = new Map<AgentKind, PtyTerminal>();
  readonly #methods = new Map<AgentKind, string>();

  constructor(runsFolder: string) {
    this.#runsFolder = runsFolder;
  }

  methodOf(kind: AgentKind): string | null {
    return this.#methods.get(kind) ?? null;
  }

  async begin(
    agent: AgentDefinition,
    installed: InstalledAgent,
    request: SignInRequest,
  ): Promise<SignInOutcome> {
    const { kind } = agent.profile;
    if (!agent.negotiateSignIn) {
      const launch = {
        executable: installed.path,
        args: agent.signInArguments,
        cwd: homedir(),
        env: installed.env,
      };
      return { type: 'runInTerminal', launch };
    }
    const invocation = agent.launch(FRESH_LAUNCH);
    const terminal = new PtyTerminal(launchOf(installed, homedir(), invocation), this.#runsFolder);
    void this.#underWay.get(kind)?.terminate();
    this.#underWay.set(kind, terminal);
    void sleep(SIGN_IN_DEADLINE_MS, undefined, { ref: false }).then(() => terminal.terminate());
    const step = await agent.negotiateSignIn(terminal, request).finally(() => terminal.terminate());
    if (step.type === 'runInTerminal') {
      // The earlier method may bill another account, so it must not be used if this sign-in fails.
      this.#methods.delete(kind);
      return { type: 'runInTerminal', launch: launchOf(installed, homedir(), invocation, step.invocation) };
    }
    if (step.type === 'signedIn') this.#methods.set(kind, step.methodID);
    return step;
  }
}
