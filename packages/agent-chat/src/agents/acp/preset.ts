import type { AgentDefinition } from '../agent-definition.ts';
import type { Quirks } from './quirks.ts';

export function acpAgent(
  quirks: Quirks,
  definition: Omit<AgentDefinition, 'createDriver' | 'signInCheck'>,
): AgentDefinition {
  return {
    ...definition,
    signInCheck: null,
    createDriver: async (host, options) =>
      new (await import('./driver.ts')).AcpDriver(host, options, definition.profile, quirks),
  };
}
