// What the Changes pane exchanges with main. Paths are relative to the change set's root.

import type { DiffHunk } from '@parley/agent-chat';
import { TurnID } from '@parley/agent-chat';
import { z } from 'zod';

const ObjectID = z.string().regex(/^[\da-f]{40,64}$/);

export const Trees = z.object({ from: ObjectID, to: ObjectID });
export type Trees = z.infer<typeof Trees>;

export const Scope = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turn'), turnID: TurnID }),
  z.object({ type: z.literal('chat') }),
  z.object({ type: z.literal('uncommitted') }),
  z.object({ type: z.literal('restore'), at: z.number() }),
]);
export type Scope = z.infer<typeof Scope>;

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
  readonly skipped: readonly string[];
  readonly restores: readonly { readonly at: number; readonly count: number }[];
}
