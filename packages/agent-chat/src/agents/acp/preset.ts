import type { AgentDefinition } from '../agent-definition.ts';
import type { Quirks } from './quirks.ts';

export function acpAgent(
  quirks: Quirks,
  definition: Omit<AgentDefinition, 'createDriver' | 'minimumVersion'>,
): AgentDefinition {
  return {
    ...definition,
    minimumVersion: null,
    createDriver: async (host, options) =>
      new (await import('./driver.ts')).AcpDriver(host, options, definition.profile, quirks),
  };
}
