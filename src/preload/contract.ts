// All that crosses between main and the window. The window imports only types from here.
import {
  AgentInput,
  AgentKind,
  ApprovalDecision,
  ApprovalID,
  AttachmentID,
  ChatOptions,
  MAX_QUERY_LENGTH,
  SessionID,
  ToolCallID,
  TurnID,
  type AgentStreamEvent,
  type AssistantError,
  type ChatHead,
  type DiffHunk,
} from '@parley/agent-chat';
import type { AgentProfile, SignInMethod } from '@parley/agent-chat/agents';
import { z } from 'zod';
import { type ChangeSet, CommitRequest, Scope, Trees } from './changes.ts';
import { ChatView } from './chat-view.ts';
import type { CommandID } from './commands.ts';
import { HIT_KINDS, type FindResult, type OutlineEntry, type SearchAnswer } from './found.ts';
import { MAX_CHECKED_PATHS, MAX_PATH_LENGTH } from './links.ts';
import { RestoreChoice, type Restored, type RestorePreview, RestoreTarget } from './restore.ts';
import { type SavedEnvironment, Settings } from './settings.ts';
import type { TerminalID } from './terminal.ts';
import { MAX_TITLE_LENGTH } from './title.ts';
import { RemoveWorktree, type UnsavedWork } from './worktrees.ts';

const nothing = z.object({});
const chat = z.object({ chatID: SessionID });

const fileAtLine = chat.extend({ path: z.string(), line: z.int().positive().nullable() });
const prompt = chat.extend({ commandID: z.string(), input: z.array(AgentInput).nonempty() });

const terminal = z.object({ id: z.templateLiteral([z.enum(['shell', 'agent', 'signIn']), '/', z.string()]) });
const sizedTerminal = terminal.extend({ columns: z.int().min(2).max(2000), rows: z.int().min(1).max(2000) });
const query = z
  .string()
  .min(1)
  .max(MAX_QUERY_LENGTH)
  .regex(/^[^\0\n]*$/, 'A query is one line of text.');

export const REQUESTS = {
  workspace: nothing,
  pickFolder: nothing,
  newChatBeside: chat,
  chooseAgent: chat.extend({ kind: AgentKind }),
  brief: chat,
  briefAttachments: chat,
  handOff: chat.extend({ kind: AgentKind, brief: z.string().min(1), attachments: z.array(AgentInput) }),
  showChat: z.object({ chatID: SessionID.nullable() }),
  changeChat: chat.extend({
    change: z
      .object({
        title: z.string().trim().min(1).max(MAX_TITLE_LENGTH),
        isPinned: z.boolean(),
        isArchived: z.boolean(),
      })
      .partial(),
  }),
  deleteChat: chat,
  undoDelete: chat,
  trustFolder: chat,
  distrustFolder: z.object({ folder: z.string() }),
  saveSettings: z.object({ settings: Settings }),
  savedEnvironment: z.object({ kind: AgentKind }),
  saveEnvironment: z.object({ kind: AgentKind, text: z.string() }),
  detectAgents: nothing,
  installedAgents: nothing,
  revealData: nothing,
  retryStorage: nothing,

  attach: chat.extend({ at: z.enum(['position', 'start', 'end']).or(z.object({ turnID: TurnID })) }),
  detach: chat,
  loadTurns: chat.extend({ turnID: TurnID, side: z.enum(['earlier', 'later']), cut: z.number().nullable() }),
  saveView: chat.extend({ view: ChatView }),
  startAgent: chat,
  send: prompt,
  steer: prompt,
  interrupt: chat,
  approve: chat.extend({ approvalID: ApprovalID, decision: ApprovalDecision }),
  stopTask: chat.extend({ taskID: z.string() }),
  configure: chat.extend({ options: ChatOptions }),
  dequeue: chat.extend({ messageID: z.string() }),
  resumeQueue: chat,
  waiveCostLimit: chat,

  addAttachments: chat.extend({ input: z.array(AgentInput) }),
  attachment: z.object({ id: AttachmentID }),
  promptHistory: chat,
  listFiles: chat,
  runShellCommand: chat.extend({ id: z.string(), command: z.string() }),
  stopShellCommand: z.object({ id: z.string() }),
  chooseFolder: chat.extend({ path: z.string().nullable() }),

  traffic: chat.extend({ after: z.number() }),
  saveFile: z.object({ name: z.string(), text: z.string() }),
  previewEdit: chat.extend({ approvalID: ApprovalID, index: z.int() }),
  fullOutput: chat.extend({ toolCallID: ToolCallID, isStartEnough: z.boolean().optional() }),
  pickTranscripts: nothing,
  openPath: z.object({ path: z.string().startsWith('/') }),
  isTranscript: z.object({ path: z.string().startsWith('/') }),
  exportChat: chat.extend({ format: z.enum(['md', 'jsonl']) }),
  copyChat: chat,
  outline: chat,
  prepareFind: chat,
  find: chat.extend({
    query,
    /** A match by its number, which wraps round, or the first from a place on. */
    target: z.union([
      z.object({ index: z.int() }),
      z.object({ turnID: TurnID, passageKey: z.string().optional() }),
    ]),
  }),
  prepareSearch: nothing,
  search: z.object({
    query,
    kind: z.enum(HIT_KINDS).nullable(),
    folder: z.string().nullable(),
    cursor: z.object({ rank: z.int(), updatedAt: z.number(), chatID: z.string(), key: z.int() }).nullable(),
    count: z.int().positive(),
  }),

  changes: chat.extend({ scope: Scope }),
  /** With no trees, the file's uncommitted changes. */
  fileDiff: chat.extend({ trees: Trees.nullable(), paths: z.array(z.string()).nonempty() }),
  previewRestore: chat.extend({ target: RestoreTarget }),
  restore: chat.extend({ target: RestoreTarget, choice: RestoreChoice }),
  commit: chat.extend(CommitRequest.shape),
  stopFolder: chat,
  /** With no choice, the files are left alone. */
  goBack: chat.extend({ turnID: TurnID, rewinds: z.boolean(), choice: RestoreChoice.nullable() }),
  fork: chat.extend({ turnID: TurnID }),
  worktreeOffer: chat,
  addWorktree: chat.extend({
    branch: z.string().trim().regex(/^[^-]/, 'A branch needs a name that does not begin with a dash.'),
    copied: z.array(z.string()),
  }),
  removeWorktree: RemoveWorktree,

  openShell: chat,
  openAsTerminal: chat.extend({ command: z.string().startsWith('/').nullable(), mayEndWork: z.boolean() }),
  openAsChat: chat.extend({ mayEndWork: z.boolean() }),
  signIn: z.object({ kind: AgentKind, methodID: z.string().nullable() }),
  attachTerminal: sizedTerminal,
  detachTerminal: terminal,
  resizeTerminal: sizedTerminal,
  writeTerminal: terminal.extend({ text: z.string() }),
  terminalDrawn: terminal.extend({ bytes: z.int() }),
  endTerminal: terminal,

  openLink: z.object({ url: z.string() }),
  openFile: fileAtLine,
  existingPaths: chat.extend({ paths: z.array(z.string().max(MAX_PATH_LENGTH)).max(MAX_CHECKED_PATHS) }),
  showLinkMenu: z.object({ url: z.string(), hasSelection: z.boolean() }),
  showFileMenu: fileAtLine.extend({ hasSelection: z.boolean() }),
};

interface Results {
  workspace: JSONOf<Workspace>;
  savedEnvironment: SavedEnvironment;
  detectAgents: AgentDetection[];
  installedAgents: AgentKind[];
  /** Why the message is still in the queue, if the agent would not start. */
  send: AssistantError | void;
  steer: AssistantError | void;
  /** False if the message had already gone out. */
  dequeue: boolean;
  /** The parts as the draft has them. */
  addAttachments: AgentInput[];
  attachment: Uint8Array<ArrayBuffer>;
  isTranscript: boolean;
  promptHistory: string[];
  brief: string;
  briefAttachments: AgentInput[];
  /** Paths, parted by zero bytes. */
  listFiles: string;
  runShellCommand: string;
  chooseFolder: string | null;
  traffic: { lines: TrafficLine[]; oldest: number };
  previewEdit: DiffHunk[];
  fullOutput: string;
  existingPaths: string[];
  outline: JSONOf<OutlineEntry[]>;
  find: FindResult;
  search: SearchAnswer;
  changes: JSONOf<ChangeSet>;
  fileDiff: JSONOf<DiffHunk[]>;
  previewRestore: RestorePreview | null;
  restore: Restored;
  commit: string;
  /** `brief` is for an agent that cannot go back by itself. */
  goBack: { restored: Restored | null; brief: string | null };
  worktreeOffer: { path: string; isChosen: boolean }[] | null;
  /** What would be lost, if nothing was removed. */
  removeWorktree: UnsavedWork | null;
  /** False if nothing was done, because it would end work. */
  openAsTerminal: boolean;
  openAsChat: boolean;
  /** The methods to choose from. Empty when signing in has begun. */
  signIn: readonly SignInMethod[];
}

export type ExportFormat = Payload<'exportChat'>['format'];

export type RequestName = keyof typeof REQUESTS;
export type Payload<Name extends RequestName> = z.infer<(typeof REQUESTS)[Name]>;
export type Result<Name extends RequestName> = Name extends keyof Results ? Results[Name] : void;
export type Response<Value> = { readonly value: Value } | { readonly error: AssistantError };

export interface ChatSummary {
  readonly id: SessionID;
  readonly folder: string;
  readonly agentKind: AgentKind;
  /** Null until the first prompt, or the user, names the chat. */
  readonly title: string | null;
  readonly activity: 'idle' | 'working' | 'needsYou' | 'failed' | 'interrupted';
  /** A background command runs, or work is scheduled. */
  readonly hasStandingWork?: boolean;
  readonly isUnread: boolean;
  readonly isPinned: boolean;
  readonly isArchived: boolean;
  readonly updatedAt: number;
  /** The chat that this one comes from and, unless it was by a hand-off, how. */
  readonly continuedFrom?: SessionID;
  readonly relation?: 'fork' | 'rewind';
  /** `project` is the folder that the worktree was made from. */
  readonly worktree?:
    { readonly project: string; readonly root: string; readonly branch: string } | undefined;
}

export interface Workspace {
  readonly chats: readonly ChatSummary[];
  readonly shownChatID: SessionID | null;
  readonly trustedFolders: readonly string[];
  readonly settings: Settings;
  readonly agents: readonly AgentProfile[];
  readonly homeFolder: string;
  /** From `--label`. */
  readonly label: string | null;
  readonly storageError: AssistantError | null;
  /** For chats that cannot be saved although the journal works. */
  readonly chatStorageErrors: Readonly<Record<SessionID, AssistantError>>;
  readonly terminals: readonly TerminalID[];
  readonly importProgress: Progress | null;
  readonly indexProgress: Progress | null;
  /** Goes up when a search might find more. */
  readonly indexVersion: number;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
}

export type AgentDetection = { readonly kind: AgentKind } & (
  | { readonly path: string; readonly version: string | null; readonly isSignedIn: boolean | null }
  | { readonly error: AssistantError }
);

export interface TrafficLine {
  readonly number: number;
  readonly at: number;
  readonly source: 'stdin' | 'stdout' | 'stderr';
  readonly text: string;
}

/** JSON text crosses process and context boundaries far faster than the objects that it stands for. */
export type JSONOf<Value> = string & { readonly __value?: Value };

export interface StoredPage {
  readonly events: JSONOf<AgentStreamEvent[]>;
  /** Set when the first turn lacks its start, to ask for that with. */
  readonly cut: number | null;
  readonly hasMore: boolean;
}

export interface Snapshot extends Omit<StoredPage, 'hasMore'> {
  readonly hasEarlierTurns: boolean;
  readonly hasLaterTurns: boolean;
  readonly head: JSONOf<ChatHead>;
  /** The last event that the head and the page include. */
  readonly seq: number;
  readonly view: ChatView;
}

/** Snapshots and pages travel with the batches, on one channel, so that their order is certain. */
export type ChatUpdate =
  | { readonly type: 'attached'; readonly at: Payload<'attach'>['at']; readonly snapshot: Snapshot }
  // With no events, the window should attach again.
  | {
      readonly type: 'batch';
      readonly firstSeq: number;
      readonly lastSeq: number;
      readonly events: JSONOf<AgentStreamEvent[]> | null;
    }
  | { readonly type: 'page'; readonly asked: PageRequest; readonly page: StoredPage };

export type PageRequest = Omit<Payload<'loadTurns'>, 'chatID'>;

export type Push =
  | { readonly type: 'chatUpdate'; readonly chatID: SessionID; readonly update: ChatUpdate }
  | { readonly type: 'chatChanged'; readonly summary: ChatSummary }
  | { readonly type: 'chatRemoved'; readonly chatID: SessionID }
  | { readonly type: 'redo' }
  | { readonly type: 'workspaceChanged'; readonly change: Partial<Omit<Workspace, 'chats'>> }
  | {
      readonly type: 'terminalOutput';
      readonly id: TerminalID;
      readonly data: Uint8Array | string;
      readonly isWhole: boolean;
    }
  | { readonly type: 'command'; readonly id: CommandID }
  | { readonly type: 'toast'; readonly text: string };

export interface Bridge {
  readonly isMac: boolean;
  /** Empty for a file that is not on disk. */
  pathOf(file: File): string;
  /** The answer to `workspace`, which is asked before the page's own script has loaded. */
  firstAnswer(): Promise<Response<Result<'workspace'>>>;
  request<Name extends RequestName>(name: Name, payload: Payload<Name>): Promise<Response<Result<Name>>>;
  onPush(listener: (push: Push) => void): void;
}
