import type { AgentDefinition } from '../agent-definition.ts';
import { AcpDriver } from './driver.ts';
import type { Quirks } from './quirks.ts';

export function acpAgent(
  quirks: Quirks,
  definition: Omit<AgentDefinition, 'createDriver' | 'minimumVersion' | 'signInCheckArguments'>,
): AgentDefinition {
  return {
    ...definition,
    minimumVersion: null,
    signInCheckArguments: null,
    createDriver: (host, options) => new AcpDriver(host, options, definition.profile, quirks),
  };
}
