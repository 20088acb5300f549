import type { AgentKind, AgentSessionID, JSONValue, PermissionMode, TurnID } from '../model/index.ts';
import type { TerminalSession } from '../session/terminal-session.ts';
import type { Driver, DriverHost } from './common/driver.ts';
import type { SavedTranscripts } from './saved-transcripts.ts';

/** A turn that the chat has, with the agent's own ids for it where it gave any. */
export interface KnownTurn {
  readonly id: TurnID;
  /** The text of all its prompts. */
  readonly prompts: readonly string[];
  readonly agentTurnID: string | null;
  readonly agentMessageID: string | null;
}

export interface ProbeResult {
  /** Null if it could not be run, or took too long. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** What an agent's definition may ask of the machine before a launch in a trusted folder. */
export interface Machine {
  readonly folder: string;
  readonly home: string;
  /** The environment and arguments that the user's settings give the agent. */
  readonly env: Readonly<Record<string, string>>;
  readonly args: readonly string[];
  /** Null if the file cannot be read. */
  readText(path: string): Promise<string | null>;
  /** The names in a folder. None if it cannot be read. */
  list(path: string): Promise<string[]>;
  /** Keeps a file for the agent to read in Parley's data folder, and resolves to its path. */
  keepFile?(name: string, text: string): Promise<string>;
  /** With its links resolved, if it exists. */
  realPath(path: string): Promise<string>;
  /** Runs the agent's own program in the folder. */
  run(args: readonly string[], env?: Readonly<Record<string, string>>): Promise<ProbeResult>;
}

/** How a launch must differ, given the user's own settings. */
export interface Adjustment {
  /** These win over the user's. Null removes a variable. */
  readonly env?: Readonly<Record<string, string | null>>;
  /** These come last. */
  readonly args?: readonly string[];
  /** For the driver, as `LaunchOptions.findings`. */
  readonly findings?: JSONValue;
}

export interface LaunchOptions {
  readonly folder: string;
  /** The agent's own session to go on with. */
  readonly resume: AgentSessionID | null;
  /** Takes the place of `resume` for a session that the agent must copy, and not write to. */
  readonly forkFrom: string | null;
  /** Where the copy ends, in the agent's own terms. Null keeps all. */
  readonly forkAt: string | null;
  /** What to call the copy, or a session that the terminal UI begins, so that its file is known for ours. */
  readonly newSessionID: string;
  readonly model: string | null;
  /** Null means the user's own default for this agent, else asking first. */
  readonly permissionMode: string | null;
  /** Random, for an agent that serves a port. */
  readonly secret: string;
  /** The running total that the resumed session last gave. */
  readonly spentUSD: number | null;
  /** Set when the session has gone on elsewhere. The agent adds the turns that came after these. */
  readonly knownTurns: readonly KnownTurn[] | null;
  readonly findings: JSONValue;
  /** How the user last signed in, by `negotiateSignIn`. */
  readonly signInMethod?: string | null;
}

export const FRESH_LAUNCH: LaunchOptions = {
  folder: '/',
  resume: null,
  forkFrom: null,
  forkAt: null,
  newSessionID: '',
  model: null,
  permissionMode: null,
  secret: '',
  spentUSD: null,
  knownTurns: null,
  findings: null,
};

export interface Invocation {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

export interface SignInMethod {
  readonly id: string;
  readonly name: string;
  readonly description?: string | undefined;
}

export interface SignInRequest {
  /** Null until the user has chosen one. */
  readonly methodID: string | null;
  /** Called when the agent begins to sign in by itself, which may take minutes. */
  readonly announce: (methodName: string) => void;
}

export type SignInStep =
  | { readonly type: 'choose'; readonly methods: readonly SignInMethod[] }
  | { readonly type: 'runInTerminal'; readonly invocation: Invocation }
  | { readonly type: 'signedIn'; readonly methodID: string };

/** What an agent can do beyond the common ground. A control for anything else is left out. */
export type Capability = 'steering' | 'extraFolders' | 'denialReason' | 'terminal' | 'signIn' | 'rewind';

/** What a view may know of an agent. Plain data. */
export interface AgentProfile {
  readonly kind: AgentKind;
  readonly name: string;
  /** Null for an agent whose command the user gives. */
  readonly commands: { readonly install: string; readonly update: string } | null;
  /** The prompt that makes the agent compact its context, if there is one. */
  readonly compactPrompt: string | null;
  /** The first is the default. None skips approvals altogether. With none, the agent tells its own. */
  readonly permissionModes: readonly PermissionMode[];
  readonly capabilities: readonly Capability[];
}

/** All that a host needs to run an agent. */
export interface AgentDefinition {
  readonly profile: AgentProfile;
  readonly executableName: string;
  /** Null where the protocol's own handshake settles that. */
  readonly minimumVersion: string | null;
  /** Variables that would mislead a new copy of the agent, such as those that it sets for its own commands. */
  readonly disturbingVariables: readonly string[];
  /** Matches arguments that would skip approvals, which no setting may do for every chat. */
  readonly bypassArgument: RegExp;
  /** Asks the agent, outside any project. Resolves to null when its answer does not tell. */
  isSignedIn?(machine: Machine): Promise<boolean | null>;
  readonly signInArguments: readonly string[];
  /** Takes the place of `signInArguments` for an agent that must be asked how. `terminal` is a new run of it. */
  negotiateSignIn?(terminal: TerminalSession, request: SignInRequest): Promise<SignInStep>;
  /** Its driver calls `beforeTool`. Any other agent waits only when it asks for approval. */
  readonly waitsBeforeTools?: boolean;
  readonly savedTranscripts?: SavedTranscripts;
  /** The `forkAt` that keeps all before a turn, for an agent that needs no saved transcript to tell. */
  forkBefore?(agentTurnID: string): string;
  launch(options: LaunchOptions): Invocation;
  /** Reads the user's own settings before `launch`. It may refuse, with an `AgentError`. */
  inspect?(machine: Machine, options: LaunchOptions): Promise<Adjustment>;
  /** Like `inspect`, before `launchTerminal`. */
  inspectForTerminal?(machine: Machine, options: LaunchOptions): Promise<Adjustment>;
  /** The agent's own terminal UI, which begins by running `command`. */
  launchTerminal?(options: LaunchOptions, command: string | null): Invocation;
  /** Imports its protocol only now, since building the schemas would slow every launch. */
  createDriver(host: DriverHost, options: LaunchOptions): Promise<Driver>;
}
