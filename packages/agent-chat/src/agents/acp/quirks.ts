import type { Update } from './wire.ts';

/** Where one agent departs from the protocol, or is unsafe by default. */
export interface Quirks {
  /** Returns null for an update that is the agent's own business. */
  clean?(update: Update, isReplay: boolean): Update | null;
  /** A finished edit's diff is only the changed passage, so its line numbers would be wrong. */
  readonly givesSnippets?: boolean;
  /** A prompt's usage is that of its last model call, which is no turn's. */
  readonly countsLastCall?: boolean;
  /** Parley's rule to ask outranks the agent's own ban on edits in this mode. */
  readonly modeWithoutEdits?: string;
  /** Why a model that the agent picked by itself must not get the user's prompts. */
  objectionTo?(model: string): string | null;
}
