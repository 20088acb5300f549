import { SessionID } from '@parley/agent-chat';
import { z } from 'zod';

/** `agreedTo` is the `fingerprint` of the work that the user has seen, and agreed to lose. */
export const RemoveWorktree = z.object({ chatID: SessionID, agreedTo: z.string().nullable() });
export type RemoveWorktree = z.infer<typeof RemoveWorktree>;

/** What only one repository in a worktree has, besides its files. */
export interface UnsavedHistory {
  /** From the top of the worktree, and empty for the worktree itself. */
  readonly path: string;
  readonly commitCount: number;
  /** The branches that hold those commits. */
  readonly branches: readonly string[];
  readonly stashCount: number;
  /** The git command that has stopped halfway. */
  readonly operation: string | null;
}

/** All that exists only in a worktree. Paths are from its top, and a folder's ends with a slash. */
export interface UnsavedWork {
  readonly uncommitted: readonly string[];
  readonly ignored: readonly string[];
  readonly histories: readonly UnsavedHistory[];
  /** The worktree's branch, if it has commits that are nowhere else. It outlives the worktree. */
  readonly keptBranch: { readonly name: string; readonly commitCount: number } | null;
  /** Changes whenever any of that does. */
  readonly fingerprint: string;
}
