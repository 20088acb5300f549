import type { SlashCommand } from '../../model/index.ts';
import type { DriverHost } from '../common/driver.ts';
import type { CallFields, Update } from './wire.ts';

/** Where one agent departs from the protocol, or is unsafe by default. */
export interface Quirks {
  /** The oldest that has been run with Parley. The handshake tells the version, which saves a run of the program. */
  readonly minimumVersion?: string;
  /** Matches what a version says that is too old to get as far as the handshake. */
  readonly unknownFlag?: RegExp;
  /** What to show in place of stderr after a failed start, for an agent that may print secrets there. */
  describeFailedStart?(stderr: string): string;
  /** Returns null for an update that is the agent's own business. */
  clean?(update: Update, isReplay: boolean): Update | null;
  /** Puts what the agent says of a call in its own way, in updates and requests, into the usual fields. */
  cleanCall?(fields: CallFields): CallFields;
  /** What the agent's list leaves unsaid of a command. */
  describeCommand?(command: SlashCommand): Partial<Pick<SlashCommand, 'isTerminalOnly' | 'maxWords'>>;
  /** A finished edit's diff is only the changed passage, so its line numbers would be wrong. */
  readonly givesSnippets?: boolean;
  /** A prompt's usage is that of its last model call, which is no turn's. */
  readonly countsLastCall?: boolean;
  /** In a prompt with an embedded resource, such as a PDF, it keeps only the images that are resources too. */
  readonly dropsImagesBesideResources?: boolean;
  /** A call is `in_progress` once its input is known, which may be before or after its request. */
  readonly startsBeforeAsking?: boolean;
  /** No request for an edit is allowed in this mode, whatever the agent's rules say. */
  readonly modeWithoutEdits?: string;
  /** A mode in which the agent would skip the user's rules. It stays in `runsAs`, and Parley accepts its edits. */
  readonly acceptEdits?: { readonly mode: string; readonly runsAs: string; readonly stillAsks: RegExp };
  /** Matches the output of a call that the user's rules forbid. */
  readonly forbiddenCall?: RegExp;
  /** Why a model that the agent picked by itself must not get the user's prompts. */
  objectionTo?(model: string): string | null;
  /** Whether a line of stderr says that one of the session's model requests failed. */
  isFailedRequest?(line: string, sessionID: string): boolean;
  /** The HTTP status that failed the last turn, for an agent whose errors leave it out. */
  statusOfFailure?(host: DriverHost, sessionID: string): Promise<number | null>;
}
