import type { AgentKind } from '../model/index.ts';
import type { DialogueSessionFactory, SessionEnvironment } from '../session/dialogue-session-factory.ts';
import type { AgentDefinition } from './agent-definition.ts';
import { claudeCode } from './claude/index.ts';

export type * from './agent-definition.ts';
export type * from './saved-transcripts.ts';

/** The first is the default. */
export const AGENTS: readonly [AgentDefinition, ...AgentDefinition[]] = [claudeCode];

export function agentOfKind(kind: AgentKind): AgentDefinition {
  const agent = AGENTS.find(({ profile }) => profile.kind === kind);
  if (!agent) throw new Error(`This version of Parley does not know the agent "${kind}".`);
  return agent;
}

export function createDialogueSessionFactory(environment: SessionEnvironment): DialogueSessionFactory {
  return (id, terminal, kind) => agentOfKind(kind).createSession(id, terminal, environment);
}
