import type { AgentKind } from '@parley/agent-chat';
import type { AgentProfile, Capability } from '@parley/agent-chat/agents';
import { useChatState } from '../chat/context.ts';
import { useAgentProfile, useWorkspace } from '../workspace/store.ts';

export function useCapability(capability: Capability): boolean {
  return (
    useAgentProfile(useChatState(({ agentKind }) => agentKind))?.capabilities.includes(capability) ?? false
  );
}

export const hasCapability = (kind: AgentKind, capability: Capability): boolean =>
  useWorkspace
    .getState()
    .agents.find((agent) => agent.kind === kind)
    ?.capabilities.includes(capability) ?? false;

/** An agent whose command is the user's to give is left out until they have. */
export function useOfferedAgents(): AgentProfile[] {
  const settings = useWorkspace((workspace) => workspace.settings.agents);
  return useWorkspace
    .getState()
    .agents.filter(({ kind, commands }) => commands || settings[kind]?.path.trim());
}
