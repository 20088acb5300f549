import type { AgentKind, AgentSessionID, SessionID } from '../model/index.ts';
import type { AgentChatSession } from '../session/agent-chat-session.ts';
import type { SessionEnvironment } from '../session/dialogue-session-factory.ts';
import type { TerminalSession } from '../session/terminal-session.ts';
import type { SavedTranscripts } from './saved-transcripts.ts';

export interface LaunchOptions {
  /** The agent's own session to go on with. */
  readonly resume: AgentSessionID | null;
  /** Takes the place of `resume` for a session that the agent must copy, and not write to. */
  readonly forkFrom: string | null;
  /** What to call the copy, or a session that the terminal UI begins, so that its file is known for ours. */
  readonly newSessionID: string;
  readonly model: string | null;
  readonly permissionMode: string | null;
}

export interface Invocation {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** What a view may know of an agent. Plain data. */
export interface AgentProfile {
  readonly kind: AgentKind;
  readonly name: string;
  readonly installCommand: string;
  readonly updateCommand: string;

  /** The prompt that makes the agent compact its context, if there is one. */
  readonly compactPrompt: string | null;
  /** The first is the default. None skips approvals altogether. */
  readonly permissionModes: readonly { readonly id: string; readonly label: string }[];
}

/** All that a host needs to run an agent. */
export interface AgentDefinition {
  readonly profile: AgentProfile;
  readonly executableName: string;
  readonly minimumVersion: string;
  /** Variables that the agent sets for its own commands, and that would mislead a new copy of it. */
  readonly disturbingVariables: readonly string[];
  /** Matches arguments that would skip approvals, which no setting may do for every chat. */
  readonly bypassArgument: RegExp;
  /** A command that exits with 0 when the user is signed in. */
  readonly signInCheckArguments: readonly string[];
  readonly signInArguments: readonly string[];
  readonly savedTranscripts?: SavedTranscripts;
  launch(options: LaunchOptions): Invocation;
  /** The agent's own terminal UI, which begins by running `command`. */
  launchTerminal(options: LaunchOptions, command: string | null): Invocation;
  createSession(id: SessionID, terminal: TerminalSession, environment: SessionEnvironment): AgentChatSession;
}
