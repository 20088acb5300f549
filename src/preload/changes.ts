// What the Changes pane, restores and worktrees exchange with main. Paths are relative to the top of the working tree.

import type { DiffHunk } from '@parley/agent-chat';
import { FolderSnapshot, ObjectID, TurnID } from '@parley/agent-chat';
import { z } from 'zod';

export const Trees = z.object({ from: ObjectID, to: ObjectID });
export type Trees = z.infer<typeof Trees>;

export const Scope = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turn'), turnID: TurnID }),
  z.object({ type: z.literal(['chat', 'uncommitted']) }),
  z.object({ type: z.literal('restore'), at: z.number() }),
]);
export type Scope = z.infer<typeof Scope>;

/** What a restore goes back to: the start of a turn, for all that the chat has changed since, or the start of a scope. */
export const RestoreTarget = z.discriminatedUnion('type', [
  z.object({ type: z.literal('beforeTurn'), turnID: TurnID }),
  z.object({ type: z.literal('scope'), scope: Scope, paths: z.array(z.string()).nullable() }),
]);
export type RestoreTarget = z.infer<typeof RestoreTarget>;

export const Restore = z.object({
  at: z.number(),
  count: z.number(),
  before: FolderSnapshot,
  after: FolderSnapshot,
  paths: z.array(z.string()),
});
export type Restore = z.infer<typeof Restore>;

const Operation = z.object({
  name: z.enum(['merge', 'rebase', 'cherry-pick', 'revert', 'am']),
  /** Git allows no partial commit. */
  takesAllStaged: z.boolean(),
});
export type Operation = z.infer<typeof Operation>;

/** What a commit would go on top of. */
const HeadState = z.object({
  commit: ObjectID.nullable(),
  branch: z.string().nullable(),
  operation: Operation.nullable(),
});
export type HeadState = z.infer<typeof HeadState>;

/** `head` and each `stamp` are those that the pane showed. */
export const CommitRequest = z.object({
  head: HeadState,
  files: z.array(z.object({ path: z.string(), oldPath: z.string().nullable(), stamp: z.string() })),
  message: z.string().trim().min(1),
});
export type CommitRequest = z.infer<typeof CommitRequest>;

export type FileStatus = 'added' | 'modified' | 'deleted' | 'renamed';

export interface ChangedFile {
  readonly path: string;
  readonly oldPath: string | null;
  readonly status: FileStatus;
  /** Null for a binary file. */
  readonly lines: { readonly added: number; readonly removed: number } | null;
  readonly modes?: readonly [before: string, after: string];
  /** For an edit that is known only from its tool call. */
  readonly hunks?: readonly DiffHunk[];
  /** For uncommitted work. It changes whenever the file does. */
  readonly stamp?: string;
  readonly isConflicted?: boolean;
  /** There was too much to read, so `lines` says nothing. */
  readonly isUncounted?: boolean;
}

export const pathsOf = ({ path, oldPath }: Pick<ChangedFile, 'path' | 'oldPath'>): [string, ...string[]] =>
  oldPath ? [path, oldPath] : [path];

export interface ChangeSet {
  readonly root: string;
  readonly files: readonly ChangedFile[];
  /** Null for uncommitted work, and where there is no checkpoint and the files are those known from tool calls. */
  readonly trees: Trees | null;
  /** Only for uncommitted work. */
  readonly head?: HeadState;
  readonly isRepository: boolean;
  readonly skipped: readonly string[];
  readonly restores: readonly Pick<Restore, 'at' | 'count'>[];
}

export interface RestorePreview {
  readonly root: string;
  /** `status` is what the restore would do. A file that `isContested` has also been changed outside the turns that are undone. */
  readonly files: readonly {
    readonly path: string;
    readonly status: FileStatus;
    readonly isContested: boolean;
  }[];
  readonly skipped: readonly string[];
  /** There has been a commit or a change of branch since, which a restore does not undo. */
  readonly hasHeadMoved: boolean;
  /** The titles of other chats that have worked in the folder since. */
  readonly otherChats: readonly string[];
}
