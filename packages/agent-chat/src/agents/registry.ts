import type { AgentKind } from '../model/index.ts';
import type { DialogueSessionFactory, SessionEnvironment } from '../session/dialogue-session-factory.ts';
import { customAgent } from './acp/presets/custom.ts';
import { geminiCLI } from './acp/presets/gemini.ts';
import { openCode } from './acp/presets/opencode.ts';
import { type AgentDefinition, FRESH_LAUNCH, type LaunchOptions } from './agent-definition.ts';
import { claudeCode } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { ProcessSession } from './common/process-session.ts';

export * from './agent-definition.ts';
export type * from './saved-transcripts.ts';

/** A first chat gets the first of these that is installed. */
export const AGENTS: readonly [AgentDefinition, ...AgentDefinition[]] = [
  claudeCode,
  codex,
  geminiCLI,
  openCode,
  customAgent,
];

export function agentOfKind(kind: AgentKind): AgentDefinition {
  const agent = AGENTS.find(({ profile }) => profile.kind === kind);
  if (!agent) throw new Error(`This version of Parley does not know the agent "${kind}".`);
  return agent;
}

/** `options` must be those that the terminal's program is launched with. */
export function createDialogueSessionFactory(
  environment: SessionEnvironment,
  options: LaunchOptions = FRESH_LAUNCH,
): DialogueSessionFactory {
  return (id, terminal, kind) => {
    const agent = agentOfKind(kind);
    return new ProcessSession(id, agent.profile, terminal, environment, (host) =>
      agent.createDriver(host, options),
    );
  };
}
