import type { AgentDefinition } from '../agent-definition.ts';
import { AcpDriver } from './driver.ts';
import type { Update } from './wire.ts';

/** Where one agent departs from the protocol, or is unsafe by default. */
export interface Quirks {
  /** Returns null for an update that is the agent's own business. */
  clean?(update: Update, isReplay: boolean): Update | null;
  /** A finished edit's diff is only the changed passage, so its line numbers would be wrong. */
  readonly givesSnippets?: boolean;
  /** A prompt's usage is that of its last model call, which is no turn's. */
  readonly countsLastCall?: boolean;
  /** Why a model that the agent picked by itself must not get the user's prompts. */
  objectionTo?(model: string): string | null;
}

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
